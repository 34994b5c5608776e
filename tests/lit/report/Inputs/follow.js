// Follows a link to a bug that a filter hides, and reads the plot of distinct bugs.
/* global say */
const filter = document.querySelector("#filter-text");
filter.value = "no bug has these words";
filter.dispatchEvent(new Event("input", { bubbles: true }));
location.hash = "#bug-90";
window.dispatchEvent(new Event("hashchange"));
const box = (selector) => document.querySelector(selector).getBoundingClientRect();
const gap = box("#bug-90").top - box("#bugs > thead th").bottom;
say("just below the header:", gap >= 0 && gap < box("#bug-90").height);
const heights = [...document.querySelector("polyline").points].map((point) => -point.y);
say("levels:", new Set(heights).size, "falls:", heights.some((height, i) => i && height < heights[i - 1]));
