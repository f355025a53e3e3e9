// Uploads, and the list of documents.

import { byId, call, counted, element, getJson, say } from "./api.js";
import { openReview } from "./review.js";

// The service keeps no file names, so this tab remembers those that it sent.
const names = JSON.parse(sessionStorage.getItem("names") ?? "{}");
const DOORS = { drop: "From the drop folder", submit: "From the command line", hermes: "From Hermes" };
let jobs = [];
let chosen = null;
let reviewed = null;
let listed = "";
let timer = 0;

const isWorking = (job) => job.status === "queued" || job.status === "running";

async function upload(files) {
  const refusals = [];
  for (const file of files) {
    say(`Sending ${file.name}…`);
    try {
      const policy = byId("strict").checked ? "?policy=strict" : "";
      const job = await (await call(`jobs${policy}`, { method: "POST", body: file })).json();
      names[job.id] = file.name;
      sessionStorage.setItem("names", JSON.stringify(names));
      if (file === files[0]) chosen = job.id;
      await refresh();
    } catch (error) {
      refusals.push(`${file.name}: ${error.message}`);
    }
  }
  say(refusals.join("\n"), refusals.length > 0);
}

async function refresh() {
  try {
    ({ jobs } = await getJson("jobs"));
    await show();
  } finally {
    clearTimeout(timer);
    timer = setTimeout(refresh, jobs.some(isWorking) ? 300 : 2000);
  }
}

async function show() {
  if (listed !== (listed = JSON.stringify([jobs, chosen]))) {
    const focused = document.activeElement.id;
    byId("jobs").replaceChildren(...jobs.map(entry));
    byId(focused)?.focus();
  }
  const job = jobs.find(({ id, status }) => id === chosen && status === "sanitized");
  if (job?.id !== reviewed) {
    reviewed = job?.id;
    await openReview(reviewed);
  }
}

function entry(job) {
  const time = new Date(job.admitted_at * 1000).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });
  const onclick = () => {
    chosen = job.id;
    return show();
  };
  const properties = { id: `job-${job.id}`, className: job.status, ariaCurrent: String(job.id === chosen), onclick };
  const title = element("strong", {}, names[job.id] ?? DOORS[job.door] ?? "Sent by a program");
  return element("li", {}, element("button", properties, title, state(job), element("small", { title: job.id }, time)));
}

function state(job) {
  if (!isWorking(job)) return element("span", {}, job.message ?? "Ready to check");
  const known = job.pages ? { max: job.pages + 1, value: job.pages_read } : {};
  return element("progress", { ...known, ariaLabel: `${counted(job.pages_read, "page")} read` });
}

byId("files").onchange = ({ target }) => upload([...target.files]).finally(() => (target.value = ""));
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
    byId("drop").classList.toggle("hovered", type === "dragover");
    if (type === "drop") upload([...event.dataTransfer.files]);
  });
}
refresh();
