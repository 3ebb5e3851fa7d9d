// The words by which plans in other languages name their sections, phases and dependencies.

/** Each is a list of patterns, with commas between. */
interface Language {
  criteria: string;
  dependencies: string;
  example: string;
  finished: string;
  list: string;
  prose: string;
  /** What a title calls a plan. */
  plan: string;
  phase: string;
  step: string;
  task: string;
  story: string;
  /** These four come before the tasks that they name. */
  dependsOn: string;
  after: string;
  blocks: string;
  before: string;
  /** This comes after the tasks that are waited for. */
  awaited?: string;
  allStories: string;
  denial: string;
}

const LANGUAGES: Record<string, Language> = {
  chinese: {
    criteria: "(?:验收|驗收|完成|成功)(?:标准|標準|条件|條件), 独立(?:测试|验收|验证)(?:标准)?, 獨立測試(?:標準)?",
    dependencies:
      "(?:阶段|階段|任务|用户故事)?(?:依赖|依賴|相依性)(?:关系|關係)?(?:[与和與]?[执執]行[顺順]序)?, [执執]行[顺順]序",
    example: "(?:任务)?格式(?: id .*|说明)?, [并並平]行(?:执行|執行)?(?:示例|範例).*",
    finished: "已完成, 完成",
    list: "(?:实施|实现|开发)?任[务務](?:列表|清单|清單)?, 待[办辦](?:事[项項])?, (?:实施|实现)?步[骤驟], 下一步, [进進]行中",
    prose:
      "概述, 概览, 背景, 目[标標], [备備][注註], 注意事[项項], [说說]明, [总總][结結], [风風][险險], 技[术術][栈棧], (?:实施|实现|實作)策略, 当前状态",
    plan: "[计計][划劃畫], [规規][划劃], 任[务務], 待[办辦], 路[线線][图圖]",
    phase: "[阶階]段",
    step: "步[骤驟]",
    task: "任[务務]",
    story: "用[户戶]故事, 使用者故事",
    dependsOn: "依[赖賴][于於]?",
    after: "需要",
    blocks: "阻塞, 阻擋",
    before: "先[于於]",
    awaited: "(?:完成)?之?[后後](?![端续續台])",
    allStories: "(?:所有|全部)\\p{L}{0,6}?故事",
    denial: "[无無], 不, [没沒]有, 可能",
  },
  japanese: {
    criteria: "(?:受け?入れ?|完了|成功)(?:基準|条件), 独立(?:した)?テスト(?:基準)?",
    dependencies: "(?:フェーズ|タスク)?(?:間の|の)?依存(?:関係)?(?:と実行順序)?, 実行順序",
    example: "(?:フォーマット|形式)(?: id .*)?, 並[列行](?:実行)?の?例.*",
    finished: "完了(?:済み?)?",
    list: "(?:実装)?タスク(?:一覧|リスト)?, 手順, 次のステップ, やること",
    prose: "概要, 背景, 目的, 目標, 備考, 注意事項, メモ, 技術スタック, 実装戦略, 現状",
    plan: "計画, タスク, ロードマップ",
    phase: "フェーズ",
    step: "ステップ",
    task: "タスク",
    story: "ユーザーストーリー",
    dependsOn: "依存(?=:)",
    after: "前提(?=:)",
    blocks: "ブロック(?=:)",
    before: "後続(?=:)",
    awaited: "(?:の?完了)?に依存, の?完了後, の後",
    allStories: "(?:すべての|全ての|全)(?:ユーザー)?ストーリー",
    denial: "なし, ない",
  },
  korean: {
    criteria: "(?:완료|수용|인수|성공) ?(?:기준|조건), 독립 ?테스트",
    dependencies: "(?:\\p{L}+ )?의존(?:성| ?관계)(?: 및 실행 순서)?, 실행 순서",
    example: "형식(?: id .*)?, 병렬 (?:실행 )?예시.*",
    finished: "완료(?:됨|된 (?:항목|작업))?",
    list: "(?:작업|태스크)(?: 목록)?, 할 ?일, 다음 단계, 진행 ?중",
    prose: "개요, 배경, 목표, 참고(?: ?사항)?, 메모, 기술 스택, 구현 전략, 현재 상태",
    plan: "계획, 작업, 로드맵",
    phase: "단계",
    step: "스텝",
    task: "작업, 태스크",
    story: "사용자 스토리",
    dependsOn: "의존(?=:)",
    after: "선행(?=:)",
    blocks: "차단(?=:)",
    before: "후행(?=:)",
    awaited: "에 의존, 완료 후, 이후",
    allStories: "모든 (?:사용자 )?스토리",
    denial: "없[음이], 않음",
  },
  spanish: {
    criteria: "criterios? de (?:aceptación|éxito), prueba independiente, definición de (?:hecho|terminado)",
    dependencies: "dependencias(?: y orden de ejecución| (?:de|entre) .*)?, orden de ejecución",
    example: "formato(?: id .*)?, ejemplos? (?:de ejecución )?(?:en )?paralel[oa].*, leyenda",
    finished: "completad[oa]s?, hecho, terminado",
    list: "(?:lista de )?tareas(?: pendientes)?, plan de \\p{L}+(?: sugerido)?, pendientes?, (?:próximos |siguientes )?pasos, por hacer, en progreso",
    prose:
      "índice, resumen, (?:visión|descripción) general, notas, contexto, objetivos?, riesgos, estrategia de .*, estado actual",
    plan: "tareas, hoja de ruta, pendientes",
    phase: "fase, etapa",
    step: "paso",
    task: "tarea",
    story: "historia de usuario",
    dependsOn: "dependen? del?",
    after: "después del?, tras, requieren?",
    blocks: "bloquean?",
    before: "antes del?",
    allStories: "todas las (?:historias|user stories)",
    denial: "sin, ninguna?",
  },
  portuguese: {
    criteria: "critérios? de (?:aceitação|aceite|sucesso), teste independente, definição de pronto",
    dependencies: "dependências(?: e ordem de execução| (?:de|das|entre|por) .*)?, ordem de execução",
    example: "exemplos? (?:de execução )?(?:em |de )?paralel.*, legenda",
    finished: "concluíd[oa]s?, feito",
    list: "(?:lista de )?tarefas, plano de \\p{L}+, pendências, (?:próximos )?passos, a fazer, em andamento",
    prose: "resumo, visão geral, observações, riscos, estratégia de .*, (?:estado|status) atual",
    plan: "plano, tarefas",
    phase: "fase, etapa",
    step: "passo",
    task: "tarefa",
    story: "história d[eo] usuário",
    dependsOn: "dependem? d[eao]s?",
    after: "após, depois d[eao]s?, requer",
    blocks: "bloqueiam?",
    before: "antes d[ao]s?",
    allStories: "todas as (?:histórias|user stories)",
    denial: "sem, não, nenhuma?",
  },
  french: {
    criteria: "critères? (?:d acceptation|de (?:succès|réussite)), test indépendant",
    dependencies: "dépendances(?: (?:et|and) ordre d exécution| (?:de|des|entre) .*)?, ordre d exécution",
    example: "exemples? (?:d exécution )?parallèles?.*, légende",
    finished: "terminée?s?, fait",
    list: "(?:liste des )?tâches, (?:prochaines )?étapes, à faire, en cours",
    prose: "résumé, vue d ensemble, aperçu, contexte, objectifs?, risques, remarques, stratégie d.*, état actuel",
    plan: "tâches, feuille de route",
    phase: "phase",
    step: "étape",
    task: "tâche",
    story: "récit utilisateur",
    dependsOn: "dépend(?:ent)? d(?:es?|u)",
    after: "après, nécessite",
    blocks: "bloque(?:nt)?",
    before: "avant",
    allStories: "toutes les (?:user )?stories",
    denial: "sans, pas, aucune?",
  },
  german: {
    criteria: "(?:akzeptanz|abnahme|erfolgs)kriterien, unabhängiger test, fertig wenn",
    dependencies: "(?:phasen ?)?abhängigkeiten(?: (?:und|and) \\p{L}*reihenfolge)?, \\p{L}*reihenfolge",
    example: "legende",
    finished: "erledigt, fertig, abgeschlossen",
    list: "(?:offene )?aufgaben(?:liste)?, (?:nächste )?schritte, offen, in arbeit",
    prose: "übersicht, überblick, zusammenfassung, hinweise, notizen, hintergrund, ziele?, risiken, aktueller stand",
    plan: "\\p{L}+(?:ungs|projekt|fahr)plan, fahrplan, aufgaben",
    phase: "phase",
    step: "schritt",
    task: "aufgabe",
    story: "nutzergeschichte",
    dependsOn: "(?:hängt|hängen)(?: ab)? von, abhängig von",
    after: "nach, benötigt",
    blocks: "blockiert(?! durch| von)",
    before: "vor",
    allStories: "allen? (?:user[ -])?stories",
    denial: "keine?, nicht, ohne",
  },
  russian: {
    criteria: "критерии (?:при[её]мки|готовности|успеха), независим(?:ый тест|ая проверка)",
    dependencies: "зависимости(?: и порядок выполнения| фаз| между .*)?, порядок выполнения",
    example: "формат(?: id .*)?, примеры? параллельн.*, легенда",
    finished: "сделано, выполнено, готово, завершено",
    list: "(?:список )?задачи?, (?:следующие )?шаги, в работе",
    prose: "обзор, описание, цел[ьи], контекст, заметки, примечания, риски, стратегия .*, текущее состояние",
    plan: "план, задачи, дорожная карта",
    phase: "фаз[аыу], этапа?",
    step: "шага?",
    task: "задач[аиу]",
    story: "истори[яию]",
    dependsOn: "завис[ия]т от",
    after: "после, требует",
    blocks: "блокиру[ею]т",
    before: "перед",
    allStories: "все[х]? (?:пользовательски[ех] )?истори[ий]",
    denial: "нет?, без",
  },
};

/** A pattern for what any of the languages calls it. */
export const translationsOf = (meaning: keyof Language): string =>
  Object.values(LANGUAGES)
    .flatMap((language) => language[meaning]?.split(", ") ?? [])
    .join("|");

/** A letter of a script that puts spaces between its words. */
const SPACED = "[a-zà-öø-ÿа-яё]";

/** A pattern for those translations as whole words. */
export const wordsFor = (meaning: keyof Language): string =>
  `(?!(?<=${SPACED})${SPACED})(?:${translationsOf(meaning)})(?!(?<=${SPACED})${SPACED})`;

const NUMERALS = "一二三四五六七八九十";

const COUNT = String.raw`\d{1,4}(?:\.\d{1,4}){0,4}|[${NUMERALS}]`;

const KINDS = ["phase", "step", "task", "story"] as const;

/** Chinese, Japanese and Korean may put the number first. */
const numbered = (kind: (typeof KINDS)[number]) =>
  `${wordsFor(kind)} ?(${COUNT})${kind === "phase" ? `|(?:第 ?|(?=\\d+단))(${COUNT}) ?(?:[阶階]段|段階|단계)` : ""}`;

/** A pattern for a name such as "Fase 2" or "第二阶段". */
export const NUMBERED = KINDS.map(numbered).join("|");

const NAMES = KINDS.map((kind) => ({ kind, pattern: new RegExp(numbered(kind), "giu") }));

/** Turns "Fase 2" and "第二阶段" into "phase 2". */
export function withEnglishNames(text: string): string {
  return NAMES.reduce(
    (said, { kind, pattern }) =>
      said.replace(pattern, (whole: string, last: string | undefined, first: string) => {
        const count = last ?? first;
        return /^phase/i.test(whole) ? whole : `${kind} ${NUMERALS.indexOf(count) + 1 || count}`;
      }),
    text,
  );
}

const PHRASES = (
  [
    ["allStories", "all stories"],
    ["denial", "no"],
    ["dependsOn", "depends on"],
    ["after", "after"],
    ["blocks", "blocks"],
    ["before", "before"],
  ] as const
).map(([meaning, english]) => ({ english, pattern: new RegExp(wordsFor(meaning), "giu") }));

/** The names before the verb, back to the subject or to the start of the clause. */
const AWAITED = new RegExp(
  `(?<=^|[:;(は는은]| - )((?:(?! - )[^:;(は는은]){1,200}?)(?:${translationsOf("awaited")})`,
  "gu",
);

const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}]+/gu;

/** Puts the words that state a dependency into English, and leaves the others. */
export function inEnglish(statement: string): string {
  const plain = statement
    .normalize("NFKC")
    .replace(/。/g, "; ")
    .replace(/、|(?<=\d ?)[和与與及と와과]/g, ", ");
  const said = PHRASES.reduce(
    (text, { english, pattern }) => text.replace(pattern, ` ${english} `),
    withEnglishNames(plain).replace(AWAITED, (whole, names: string) =>
      /依[赖賴]/.test(names) ? whole : ` after ${names} `,
    ),
  );
  const spaced = said.replace(UNSPACED, " $& ").replace(/(?<=\d) (?:y|e|et|und|и) /g, " and ");
  if (spaced === statement) return statement;
  return spaced
    .replace(/:(?=\S)/g, ": ")
    .replace(/ +/g, " ")
    .replace(/(?<=\() | (?=[):,])/g, "")
    .trim();
}
