// The least that any command must do: open the ledger, and read a row or durably write one.
const { writeSync } = require("node:fs");
const Database = require("better-sqlite3");

const db = new Database(".git/vouch/ledger.db").exec("pragma synchronous = full");
const write = "update tasks set updated_at = updated_at + 1 where id = 1 returning title";
const [{ title }] = db.prepare(process.argv[2] === "write" ? write : "select title from tasks where id = 1").all();
writeSync(1, title);
db.close();
