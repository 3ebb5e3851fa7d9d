// Vouch beside the trackers that people use today, each holding the same backlog. One that is not on PATH is left out.
import { execFileSync } from "node:child_process";
import which from "which";
import { taskNumbered } from "./backlog.mjs";
import { everydayCommands, importedProject, WORD } from "./everyday.mjs";
import { compare, report, timeInTurns, times } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const TASKS = 10_000;
const MIN_LEAD = 10;
const SHOWN = 5001;

const backlog = () => Array.from({ length: TASKS }, (_, index) => ({ id: index + 1, ...taskNumbered(index + 1) }));

const [ADDED, TITLE] = ["One more thing", new RegExp(`case ${SHOWN} of`)];

const PEERS = {
  Taskwarrior: {
    program: "task",
    fill({ cwd, env, write }) {
      const uuid = (id) => `00000000-0000-4000-8000-${String(id).padStart(12, "0")}`;
      write("taskrc", `data.location=${cwd}/data\nconfirmation=off\nnews.version=2.6.0\n`);
      env.TASKRC = `${cwd}/taskrc`;
      const tasks = backlog().map(({ id, title, text, isDone, label, at, after, comments }) => ({
        uuid: uuid(id),
        description: title,
        status: isDone ? "completed" : "pending",
        entry: at,
        tags: [label],
        ...(after.length > 0 && { depends: after.map(uuid) }),
        annotations: [text, ...comments].map((description) => ({ entry: at, description })),
      }));
      execFileSync("task", ["import"], { env, input: JSON.stringify(tasks), stdio: "pipe", maxBuffer: 1 << 28 });
    },
    commands: {
      add: [["add", ADDED], /Created/],
      // It numbers only the open tasks.
      show: [[`${(SHOWN + 1) / 2}`, "info"], TITLE],
      ready: [["ready", "limit:20"], /Handle case/],
      search: [[`/${WORD}/`, "all"], /Handle case/],
    },
  },
  "Task Master": {
    program: "task-master",
    fill({ env, write }) {
      env.TASKMASTER_SKIP_AUTO_UPDATE = "1";
      write(".taskmaster/config.json", JSON.stringify({ global: { anonymousTelemetry: false } }));
      const tasks = backlog().map(({ id, title, text, isDone, after }) => ({
        id,
        title,
        description: text,
        status: isDone ? "done" : "pending",
        priority: "medium",
        dependencies: after,
        subtasks: [],
      }));
      write(".taskmaster/tasks/tasks.json", JSON.stringify({ master: { tasks, metadata: {} } }));
    },
    commands: {
      add: [["add-task", "--title", ADDED, "--description", ADDED], /One more thing/],
      show: [["show", `${SHOWN}`], TITLE],
      ready: [["list", "--ready"], /Tasks|Handle/],
    },
  },
  "Backlog.md": {
    program: "backlog",
    fill({ write }) {
      const settings = ['project_name: "bench"', "remote_operations: false", "check_active_branches: false"];
      write("backlog/config.yml", `${settings.join("\n")}\n`);
      for (const { id, title, text, isDone, label, at, after } of backlog()) {
        const front = [
          `id: TASK-${id}`,
          `title: ${title}`,
          `status: ${isDone ? "Done" : "To Do"}`,
          `created_date: '${at.slice(0, 10)}'`,
          `labels: [${label}]`,
          `dependencies: [${after.map((other) => `TASK-${other}`)}]`,
        ];
        write(`backlog/tasks/task-${id} - Case.md`, `---\n${front.join("\n")}\n---\n\n## Description\n\n${text}\n`);
      }
    },
    commands: {
      add: [["task", "create", ADDED], /Created/],
      show: [["task", `${SHOWN}`, "--plain"], TITLE],
      ready: [["task", "list", "--ready", "--plain"], /Handle case/],
      search: [["search", WORD, "--plain"], /Handle case/],
    },
  },
};

function subjectsOf([name, { program, fill, commands }], scratch) {
  if (!which.sync(program, { nothrow: true })) {
    console.log(`\n${name} is left out: there is no \`${program}\` on PATH.`);
    return [];
  }
  const project = makeProject(scratch, `peer-${program}`, 50);
  fill(project);
  const version = /\d+\.[\d.]+/.exec(execFileSync(program, ["--version"], project));
  return Object.entries(commands).map(([job, [args, prints]]) =>
    project.subject(`${name} ${version}, ${job}`, [program, ...args], { job, prints, every: 10 }),
  );
}

export function benchPeers(scratch) {
  const theirs = Object.entries(PEERS).flatMap((peer) => subjectsOf(peer, scratch));
  if (theirs.length === 0) {
    console.log("\nNo other tracker is installed, so the lead cannot be measured.");
    return false;
  }
  const project = importedProject(scratch, "peer-vouch", TASKS);
  const ours = everydayCommands(project);
  const subjects = [project.subject("node -e 0", [process.execPath, "-e", "0"]), ...ours, ...theirs];
  const medians = timeInTurns(subjects);
  const timeOf = (subject) => medians[subjects.indexOf(subject)];
  compare(`${TASKS.toLocaleString("en")} tasks, in each tracker`, subjects, scratch, medians);

  console.log("\nThe fastest other tracker against Vouch");
  const verdicts = ours.map((subject) => {
    const [fastest] = theirs.filter(({ job }) => job === subject.job).sort((a, b) => timeOf(a) - timeOf(b));
    const lead = fastest && timeOf(fastest) / timeOf(subject);
    return !fastest || report(fastest.name, [times(lead)], `${MIN_LEAD}× or more`, lead >= MIN_LEAD);
  });
  return verdicts.every(Boolean);
}
