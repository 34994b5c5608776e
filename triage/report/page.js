// Fills the page from its data: totals, the table of bugs with its filters, and the campaigns.
/* global element, byId, formatCount, formatDuration, listing, plots */

const COLUMNS = [
  { key: "id", name: "Bug", style: "number" },
  { key: "verdict", name: "Verdict", style: "word verdict" },
  { key: "pass", name: "Pass", style: "word" },
  { key: "title", name: "Title", style: "title" },
  { key: "hits", name: "Hits", style: "number minor", largestFirst: true },
  { key: "ops", name: "Ops", style: "number minor" },
  { key: "status", name: "Status", style: "word minor" },
];
const FACETS = ["pass", "verdict", "status"];
const NEWS = { "new": "found", "came-back": "came back", "now-fixed": "fixed" };

function linkOrText(link) {
  return /^https?:\/\//i.test(link) ? element("a", { href: link, rel: "noreferrer" }, link) : link;
}

function suspectList(suspects) {
  const item = (suspect) => element("li", {}, element("code", {}, suspect.name), `: ${suspect.reason}`);
  return suspects.length ? [element("h3", {}, "Suspects"), element("ol", { class: "suspects" }, suspects.map(item))] : null;
}

function buildTable(builds) {
  const row = (tag, ...cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  return builds.length ? [element("h3", {}, "Builds"), element("table", { class: "builds" },
    element("thead", {}, row("th", "Result", "Tried (UTC)", "Compiler")),
    element("tbody", {}, builds.map((build) => row("td", build.verdict, build.tried, build.compiler))))] : null;
}

function details(bug) {
  return element("td", { colspan: COLUMNS.length },
    element("p", {}, bug.detail),
    element("p", { class: "quiet" },
      `Status: ${bug.status}`, bug.duplicate_of ? ` of bug ${bug.duplicate_of}` : null,
      bug.link ? bug.link.split(/ (?=https?:)/i).flatMap((link) => [", ", linkOrText(link)]) : null,
      `. Seen from ${bug.first_seen} to ${bug.last_seen} UTC, with ${bug.compiler}.`),
    bug.witness ? [element("h3", {}, "Witness"), element("pre", {}, bug.witness)] : null,
    bug.cause ? [element("h3", {}, "Likely cause"), element("p", { class: "cause" }, `${bug.cause} (${bug.cause_file})`)] : null,
    suspectList(bug.suspects),
    listing(bug),
    buildTable(bug.builds),
    element("h3", {}, "To reproduce"), element("pre", {}, `${bug.commands}${bug.export}  # a draft for an issue`));
}

// The listing is made when it is first opened, so that many large cases cost nothing.
function setOpen(entry, open) {
  if (open && !entry.panel.firstChild) entry.panel.append(details(entry.bug));
  entry.toggle.setAttribute("aria-expanded", open);
  entry.panel.hidden = !open;
}

function makeEntry(bug) {
  const panel = element("tr", { class: "details", id: `details-${bug.id}`, hidden: "" });
  const toggle = element("button", { type: "button", "aria-expanded": false, "aria-controls": panel.id },
    bug.regression ? element("strong", { class: "regression" }, "regression: ") : null,
    bug.title, bug.reduced ? null : element("span", { class: "quiet" }, " (unreduced)"),
    bug.news ? element("strong", {}, ` (${NEWS[bug.news]} in the last run)`) : null);
  const content = (key) => (key === "title" ? toggle : key === "hits" ? formatCount(bug.hits) : String(bug[key]));
  const row = element("tr", { id: `bug-${bug.id}`, "data-verdict": bug.verdict },
    COLUMNS.map((column) => element("td", { class: column.style }, content(column.key))));
  const text = [bug.verdict, bug.pass, bug.title, bug.status, bug.link, bug.detail, bug.witness, bug.ir,
    bug.regression ? "regression" : "", ...bug.suspects.map((suspect) => suspect.name),
    bug.news ? `${NEWS[bug.news]} in the last run` : ""];
  const entry = { bug, row, panel, toggle, text: text.join("\n").toLowerCase() };
  toggle.addEventListener("click", () => setOpen(entry, panel.hidden));
  return entry;
}

function compare(first, second) {
  return typeof first === "number" ? first - second : first.localeCompare(second, "en", { numeric: true });
}

function refresh(table) {
  const words = byId("filter-text").value.toLowerCase().split(/\s+/);
  const hasFacet = (bug, facet) => ["", bug[facet]].includes(byId(`filter-${facet}`).value);
  const shown = table.entries
    .filter((entry) => words.every((word) => entry.text.includes(word)))
    .filter((entry) => FACETS.every((facet) => hasFacet(entry.bug, facet)))
    .sort((first, second) => second.bug.regression - first.bug.regression ||
      table.direction * compare(first.bug[table.key], second.bug[table.key]));
  byId("bugs").tBodies[0].replaceChildren(...shown.flatMap((entry) => [entry.row, entry.panel]));
  const order = table.direction > 0 ? "ascending" : "descending";
  for (const heading of byId("bugs").tHead.rows[0].cells)
    heading.setAttribute("aria-sort", heading.dataset.key === table.key ? order : "none");
  byId("shown").textContent = table.entries.length
    ? `${shown.length} of ${table.entries.length} shown. A title opens its bug.`
    : "The database holds no bug.";
}

function makeHeading(table, column) {
  const button = element("button", { type: "button" }, column.name);
  button.addEventListener("click", () => {
    table.direction = table.key === column.key ? -table.direction : column.largestFirst ? -1 : 1;
    table.key = column.key;
    refresh(table);
  });
  return element("th", { scope: "col", class: column.style, "data-key": column.key }, button);
}

function setUpFilters(table) {
  for (const facet of FACETS) {
    const values = [...new Set(table.entries.map((entry) => entry.bug[facet]))].filter(Boolean).sort();
    byId(`filter-${facet}`).append(new Option("all", ""), ...values.map((value) => new Option(value, value)));
  }
  byId("filters").addEventListener("input", () => refresh(table));
  byId("filter-clear").addEventListener("click", () => {
    for (const name of ["text", ...FACETS]) byId(`filter-${name}`).value = "";
    refresh(table);
  });
}

// A filter may hide the row, and then the browser has had nothing to scroll to.
function openLinkedBug(table) {
  const entry = table.entries.find((candidate) => `#${candidate.row.id}` === location.hash);
  if (!entry) return;
  if (!entry.row.isConnected) byId("filter-clear").click();
  setOpen(entry, true);
  entry.row.scrollIntoView();
}

function showBugs(bugs) {
  const table = { entries: bugs.map(makeEntry), key: "id", direction: 1 };
  byId("bugs").tHead.append(element("tr", {}, COLUMNS.map((column) => makeHeading(table, column))));
  byId("bugs").hidden = byId("filters").hidden = !bugs.length;
  setUpFilters(table);
  refresh(table);
  openLinkedBug(table);
  window.addEventListener("hashchange", () => openLinkedBug(table));
}

function showTotals({ bugs, campaigns }) {
  const sum = (key) => campaigns.reduce((total, campaign) => total + campaign[key], 0);
  const totals = {
    "Bugs": formatCount(bugs.length),
    ...(bugs.some((bug) => bug.regression) && { "Regressions": formatCount(bugs.filter((bug) => bug.regression).length) }),
    "With status new": formatCount(bugs.filter((bug) => bug.status === "new").length),
    "Campaigns": formatCount(campaigns.length),
    "Cases": formatCount(sum("cases")),
    "Campaign time": formatDuration(sum("seconds")),
  };
  for (const [name, value] of Object.entries(totals))
    byId("totals").append(element("div", {}, element("dt", {}, name), element("dd", {}, value)));
}

function describeCounts(counts) {
  return Object.entries(counts).filter(([, count]) => count).map(([name, count]) => `${formatCount(count)} ${name}`).join(", ");
}

const CAMPAIGN_COLUMNS = [
  ["Started (UTC)", "word", (campaign) => campaign.started],
  ["Compiler", "word", (campaign) => campaign.compiler],
  ["Time", "number", (campaign) => formatDuration(campaign.seconds) + (campaign.finished ? "" : ", unfinished")],
  ["Cases", "number", (campaign) => formatCount(campaign.cases)],
  ["Changed", "number", (campaign) => formatCount(campaign.changed)],
  ["Bugs", "number", (campaign) => formatCount(campaign.bugs)],
  ["Verdicts", "wide", (campaign) => describeCounts(campaign.verdicts)],
  ["Command", "wide", (campaign) => element("code", {}, campaign.options)],
];

function campaignTable(campaigns) {
  if (!campaigns.length) return element("p", { class: "quiet" }, "None. 'slotsmith fuzz' starts one.");
  const headings = CAMPAIGN_COLUMNS.map(([name, style]) => element("th", { scope: "col", class: style }, name));
  const cells = (campaign) => CAMPAIGN_COLUMNS.map(([, style, value]) => element("td", { class: style }, value(campaign)));
  return element("table", {},
    element("thead", {}, element("tr", {}, headings)),
    element("tbody", {}, campaigns.map((campaign) => element("tr", {}, cells(campaign)))));
}

function showReport(report) {
  byId("origin").textContent = report.database;
  byId("theme").addEventListener("input", (event) => (document.documentElement.dataset.theme = event.target.value));
  showTotals(report);
  byId("plots").append(...plots(report.campaigns));
  showBugs(report.bugs);
  byId("campaigns").append(campaignTable(report.campaigns));
}

showReport(JSON.parse(byId("data").textContent));
