// Asking the server. Slow work comes back as a job, which is followed with a bar and can be cancelled.
import { address, changed } from "./address.js";
import { fill, h, save } from "./dom.js";
import { button } from "./fields.js";
import { figure, language, t } from "./language.js";

/** @type {Row} The corpus's name, size, columns and analyses. */
export const state = {};
export const activity = h("div.activity", { role: "status" });
export class Cancelled extends Error {
  message = t("Cancelled.");
}

async function send(url, options = {}) {
  const response = await fetch(url, options).catch(() => {
    throw new Error(t("The workbench has stopped. Start wenmai serve again, then reload this page."));
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  throw answer.cancelled ? new Cancelled() : new Error(answer.error);
}

function progress(cancel) {
  const [text, bar] = [h("span"), h("progress", { "aria-label": t("Progress") })];
  const stop = button(t("Cancel"), () => stop.toggleAttribute("disabled", true) && cancel());
  const box = h("div.progress", text, bar, stop);
  function show({ stage, done, total }) {
    if (!box.isConnected) activity.append(box);
    fill(text, `${t(stage || "Working")}… ${done && !total ? figure(done) : ""}`);
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
  }
  return { show, end: () => box.remove() };
}

async function follow(response, signal) {
  let url;
  const cancel = () => send(url, { method: "DELETE" }).catch(() => {});
  const bar = progress(cancel);
  try {
    while (response.status === 202) {
      const status = await response.json();
      url = `/api/jobs/${status.job}`;
      if (signal?.aborted) {
        cancel();
        throw new Cancelled();
      }
      bar.show(status);
      response = await send(url);
    }
    return response;
  } finally {
    bar.end();
  }
}

export const rejoin = async (job) => (await follow(await send(`/api/jobs/${job}`))).json();

async function request(name, values, body, signal) {
  const headers = { "Accept-Language": language, "Content-Type": "application/json" };
  const query = values instanceof URLSearchParams ? values : changed("", values);
  const options = { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body) };
  return follow(await send(address(`api/${name}`, query), options), signal);
}

/**
 * Return the answer to a question. With `body`, it is a POST. Once `signal` is aborted, the work is cancelled.
 * @type {(name: string, values?: object, options?: {body?: object, signal?: AbortSignal}) => Promise<Row>}
 */
export const ask = async (name, values, { body, signal } = {}) => {
  const answer = await (await request(name, values, body, signal)).json();
  if (signal?.aborted) throw new Cancelled();
  return answer;
};

export const post = (name, body = {}, values = {}) => ask(name, values, { body });

/** Return a function that runs `work(signal, ...)`, perhaps after a pause, and ends its own earlier run. */
export function latest(work, pause = 0) {
  let running = new AbortController();
  async function run(...given) {
    running.abort();
    running = new AbortController();
    const { signal } = running;
    if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
    return signal.aborted || work(signal, ...given);
  }
  return Object.assign(run, { stop: () => running.abort() });
}

/** Return a function that saves what is typed into an `analysis`, in order, so that nothing is lost to a reload. */
export function autosaver(name, analysis, bodyOf) {
  let [saving, saved] = [Promise.resolve(), bodyOf()];
  async function keep() {
    const body = bodyOf();
    const changes = Object.entries(body).filter(([key, text]) => text !== saved[key]);
    if (changes.length) await post(name, Object.fromEntries(changes), { analysis });
    saved = body;
  }
  return () => {
    saving = saving.then(keep, keep);
    return saving;
  };
}

export async function download(name, values, /** @type {Row} */ body = undefined, stem = name) {
  const response = await request(name, values, body);
  save(await response.blob(), `${state.name}-${stem}${response.headers.get("Content-Disposition").match(/\.\w+/)}`);
}

export const loadState = async () => Object.assign(state, await ask("state"));
export const discard = (batch) => send(`/api/uploads/${batch}`, { method: "DELETE" });

/** Send `files`, which are pairs of a name and a File. `sent` hears of each, with the name that it got. */
export async function upload(batch, files, sent) {
  const large = files.find(([, file]) => file.size > state.largest_file);
  if (large) throw new Error(t("{0} is too large: a file may have {1} MB.", large[0], state.largest_file / 2 ** 20));
  const stop = new AbortController();
  const bar = progress(() => stop.abort());
  const status = { stage: "Copying files", done: 0, total: files.length > 1 && files.length };
  const timer = setInterval(() => bar.show(status), 300);
  try {
    for (const [name, body] of files) {
      const url = address(`api/uploads/${batch}`, changed("", { name }));
      const response = await send(url, { method: "PUT", body, signal: stop.signal });
      sent(name, body, (await response.json()).name);
      status.done += 1;
    }
  } catch (error) {
    throw stop.signal.aborted ? new Cancelled() : error;
  } finally {
    clearInterval(timer);
    bar.end();
  }
}

export function toast(text, { isError = false, stays = false } = {}) {
  const close = button("×", () => box.remove(), { class: "quiet", "aria-label": t("Close") });
  const box = h("div.toast", { role: isError && "alert" }, h("span", text), close);
  activity.querySelector(".toast")?.remove();
  activity.append(box);
  if (!stays && !isError) setTimeout(() => box.remove(), 8000);
}

// With this, an action that fails needs no handler of its own.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Cancelled) event.preventDefault();
  else toast(event.reason.message, { isError: true });
});
