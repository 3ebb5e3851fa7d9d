// What reply-fields.ts asks the compiler about.

import type { hostedOperations } from "../../src/app/server-host.ts";
import type { Reply, ResultOf } from "../../src/core/operation/operation.ts";
import type {
  CallControls,
  ErrorCode,
  FileStore,
  NoticeCode,
  OperationName,
  Output,
  Vouch,
  VouchOptions,
} from "../../src/index.ts";
import type { Loaded } from "../../src/util/lazy/lazy.ts";

type Hosted = Omit<Loaded<typeof hostedOperations>, OperationName>;

export type Replies = { [Name in OperationName]: Output<Name> } & {
  [Name in keyof Hosted]: Reply<ResultOf<Hosted[Name]>>;
};
export type Options = { Vouch: Vouch; VouchOptions: VouchOptions; CallControls: CallControls; FileStore: FileStore };
export type Code = ErrorCode;

export type AnyNoticeCode = NoticeCode;
