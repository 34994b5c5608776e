// A case before and after the passes, side by side, with the guilty lines marked.
/* global element */
/* exported listing */

const DIFF_CELLS = 3e7; // beyond this, the middle of two listings counts as all changed

function linesOf(text) {
  return text.replace(/\n+$/, "").split("\n");
}

// A pass renumbers values and blocks, which alone is no change.
function comparable(line) {
  return line.trim().replace(/([%^][\w.$-]*?)_\d+\b|(%|%arg|\^bb)\d+\b/g, "$1$2");
}

// Pairs of indices of a longest common subsequence.
function commonLines(before, after) {
  const shorter = Math.min(before.length, after.length);
  let head = 0, tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const pairs = Array.from({ length: head }, (_, i) => [i, i]);
  const height = before.length - head - tail, width = after.length - head - tail;
  if (height * width <= DIFF_CELLS) {
    const longest = Array.from({ length: height + 1 }, () => new Uint16Array(width + 1));
    const same = (i, j) => before[head + i] === after[head + j];
    for (let i = height - 1; i >= 0; i--)
      for (let j = width - 1; j >= 0; j--)
        longest[i][j] = same(i, j) ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    for (let i = 0, j = 0; i < height && j < width;) {
      if (same(i, j)) pairs.push([head + i++, head + j++]);
      else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
      else j++;
    }
  }
  for (let left = tail; left > 0; left--) pairs.push([before.length - left, after.length - left]);
  return pairs;
}

// Rows of a line index on each side, or null where a side has none.
function alignLines(before, after) {
  const rows = [];
  let i = 0, j = 0;
  const pairs = commonLines(before.map(comparable), after.map(comparable));
  for (const [left, right] of [...pairs, [before.length, after.length]]) {
    while (i < left || j < right)
      rows.push({ before: i < left ? i++ : null, after: j < right ? j++ : null, changed: true });
    if (left < before.length) rows.push({ before: i++, after: j++, changed: false });
  }
  return rows;
}

// The lines that a witness or diagnostic names. All are lines of the input, even for the output's ops.
function namedLines(bug) {
  const named = [];
  for (const line of linesOf(`${bug.detail}\n${bug.witness}`)) {
    const outputFrom = line.search(/after the pass|new undefined behaviour/);
    for (const match of line.matchAll(/(\S+) at line (\d+)|:(\d+):\d+: (?:error|note)/g)) {
      const inOutput = outputFrom >= 0 && match.index > outputFrom;
      named.push({ op: match[1], index: Number(match[2] || match[3]) - 1, inOutput });
    }
  }
  return named;
}

// The output has no locations here. Its op is the unchanged line, or else the one changed line with
// such an op; when there are several, none is marked.
function findInOutput(named, rows, after) {
  const hasOp = (row) => row.after !== null && after[row.after].split(/[\s"(]/).includes(named.op);
  const kept = rows.find((row) => row.before === named.index && !row.changed && hasOp(row));
  const made = rows.filter((row) => row.changed && hasOp(row));
  if (kept) return kept.after;
  return made.length === 1 ? made[0].after : null;
}

function lineCells(lines, index, change, guilty) {
  if (index === null) return [element("td", { class: "line" }), element("td", {})];
  const kind = guilty.has(index) ? "guilty" : change;
  const sign = (guilty.has(index) ? "!" : " ") + { removed: "-", added: "+", same: " " }[change];
  return [
    element("td", { class: `line ${kind}` }, `${index + 1}${sign}`),
    element("td", { class: `code ${kind}` }, lines[index]),
  ];
}

function listing(bug) {
  const before = linesOf(bug.ir), hasOutput = bug.after !== null;
  const after = hasOutput ? linesOf(bug.after) : [];
  const rows = alignLines(before, after), named = namedLines(bug);
  const guiltyBefore = new Set(named.map((line) => line.index));
  const guiltyAfter = new Set(named.filter((line) => line.inOutput).map((line) => findInOutput(line, rows, after)));
  const isRemoved = (row) => hasOutput && row.changed && !/^\s*\/\//.test(before[row.before]);
  const body = rows.map((row) => element("tr", {},
    lineCells(before, row.before, isRemoved(row) ? "removed" : "same", guiltyBefore),
    hasOutput ? lineCells(after, row.after, row.changed ? "added" : "same", guiltyAfter) : null));
  const sides = hasOutput ? ["Before", "After"] : ["Before"];
  return [
    element("p", { class: "legend" },
      element("span", { class: "guilty" }, "! named by the witness or diagnostic"),
      hasOutput
        ? [element("span", { class: "removed" }, "- removed"), element("span", { class: "added" }, "+ added")]
        : `No output: ${bug.absence}`),
    element("table", { class: "listing" },
      element("colgroup", {}, sides.flatMap(() => [element("col", { class: "line" }), element("col", {})])),
      element("thead", {}, element("tr", {}, sides.map((side) => element("th", { colspan: 2 }, side)))),
      element("tbody", {}, body)),
  ];
}
