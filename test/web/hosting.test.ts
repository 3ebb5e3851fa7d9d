import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PROJECT, PROJECT_ROOT, sandbox, until } from "../support/sandbox.ts";
import { freePort, send, serveFrom, whenServing } from "../support/server.ts";
import { newDatabase, ON_POSTGRES } from "../support/team.ts";
import { button, inChromium, installed, openTab, sees } from "./browser.ts";

const nginx = installed("nginx");

/** Starts nginx with the `location` block of the docs, and a certificate of its own. */
async function startProxy(box, port, target) {
  const docs = readFileSync(join(PROJECT_ROOT, "docs/team.md"), "utf8");
  const [location] = /^location \/ \{.*?^\}/ms.exec(docs);
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  const home = box.at(box.home);
  home.sh("openssl req -x509 -nodes -subj /CN=vouch.localhost -keyout tls.key -out tls.crt");
  home.write(
    "nginx.conf",
    `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${folders.join(" ")}
      server { listen 127.0.0.1:${port} ssl; ssl_certificate tls.crt; ssl_certificate_key tls.key;
        ${location.replace("http://127.0.0.1:7420", target)} } }`,
  );
  const { child, ended } = home.spawn([nginx, "-p", box.home, "-c", "nginx.conf", "-e", "stderr"]);
  onTestFinished(() => child.kill() && ended);
  await until(() => send(`http://127.0.0.1:${port}`).then(Boolean, () => false));
}

async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
  await page.locator(".connection.live").waitFor();
}

async function fileTask(page, title) {
  await button(page, "New task").click();
  await page.getByLabel("Title").fill(title);
  await button(page, "File the task").click();
  await sees(page.region("To do"), title);
}

async function signOut(page) {
  await button(page, "Settings of dev").click();
  await button(page, "Sign out").click();
  await page.getByLabel("Token").waitFor();
}

inChromium("a team's board", () => {
  test("two servers on PostgreSQL share a sign-in, and show each other's writes", ON_POSTGRES, async () => {
    const box = sandbox(PROJECT, { env: { VOUCH_URL: await newDatabase() } });
    const { token } = await box.json("token", "create", "dev", "--person");
    const [one, two] = await Promise.all([serveFrom(box, "--no-link"), serveFrom(box, "--no-link")]);
    const first = await openTab(`${one.url}/board`);
    await signIn(first, token);
    const second = await openTab(`${two.url}/board`, { storageState: await first.context().storageState() });
    await second.locator(".connection.live").waitFor();

    await fileTask(first, "Through the first");
    await sees(second.region("To do"), "Through the first");
    await fileTask(second, "Through the second");
    await sees(first.region("To do"), "Through the second");
    await signOut(first);
    await second.getByLabel("Token").waitFor();
  });

  test("behind nginx and TLS it signs in with a secure cookie, writes and stays live", { skip: !nginx }, async () => {
    const [box, port, inner] = [sandbox(), await freePort(), await freePort()];
    // Chromium itself resolves every name under localhost to loopback.
    const url = `https://vouch.localhost:${port}`;
    const server = await whenServing(box.start("serve", "--json", "--port", String(inner), "--url", url));
    await startProxy(box, port, `http://127.0.0.1:${inner}`);
    expect(new URL(server.sign_in).origin).toBe(url);
    const page = await openTab(server.sign_in, { ignoreHTTPSErrors: true });
    await page.locator(".connection.live").waitFor();
    expect(await page.context().cookies()).toMatchObject([{ secure: true, httpOnly: true, sameSite: "Strict" }]);

    await page.visit("/board");
    await fileTask(page, "Through the proxy");
    await box.vouch("start", "T-1", "--as", "builder");
    await sees(page.region("Doing"), "builder");
    await signOut(page);
    expect(await page.context().cookies()).toEqual([]);
    await signIn(page, (await box.json("token", "create", "dev", "--person")).token);
  });
});
