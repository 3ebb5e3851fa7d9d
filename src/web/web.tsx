// The web board, which runs in a browser and reaches the ledger through a server.

import "./styles/index.css";
import { render } from "preact";
import { resumeSession, watchSession } from "./data/login.ts";
import { followLinks } from "./navigation/navigation.ts";
import { App } from "./shell/shell.tsx";
import { applyTheme } from "./shell/theme.ts";

applyTheme();
followLinks();
watchSession();
render(<App />, document.body.appendChild(document.createElement("div")));
void resumeSession();
// A sign-in link that is pasted into an open tab changes only the fragment.
addEventListener("hashchange", () => void resumeSession());
