// The preview's page. The controls' values are stored in the query string, so they survive a reload.
import { addHostCallListener, fetchJson, loadBuild, pollForChanges, reloadFrame } from "./frame.js";
import {
  getElement,
  logHostCall,
  showError,
  showFindings,
  showPhoneLink,
  showSize,
} from "./report.js";

const SCREEN_SIZES_BY_DEVICE = {
  Phone: [390, 844],
  "Small phone": [320, 568],
  "Android phone": [360, 800],
  "Large phone": [430, 932],
  Tablet: [768, 1024],
};
const BEZEL_SIZE = 32;
// Their ids are the fields of `Selection` in gameplay/preview/selection.py.
const CREATIVE_SELECTS = [...document.querySelectorAll("[data-creative]")];

const urlParams = new URLSearchParams(location.search);
let renderedStatusJson = null; // null when the selects' options must be fetched again

function readSelection() {
  return Object.fromEntries(CREATIVE_SELECTS.map(({ id }) => [id, urlParams.get(id) ?? ""]));
}

/** A falsy `value` removes the parameter. */
function setUrlParam(name, value) {
  if (value) urlParams.set(name, value);
  else urlParams.delete(name);
  history.replaceState(null, "", String(urlParams) ? `?${urlParams}` : location.pathname);
}

/** Sizes #screen for the selected device, and scales #phone down to fit in #stage. */
function updateDeviceLayout() {
  const size = SCREEN_SIZES_BY_DEVICE[getElement("device").value];
  const [width, height] = getElement("rotate").checked ? [...size].reverse() : size;
  const bounds = getElement("stage").getBoundingClientRect();
  const scale = Math.min(
    1,
    bounds.width / (width + BEZEL_SIZE),
    bounds.height / (height + BEZEL_SIZE),
  );
  Object.assign(getElement("screen").style, { width: `${width}px`, height: `${height}px` });
  getElement("phone").style.transform = `translate(-50%, -50%) scale(${scale})`;
  getElement("caption").textContent = `${width} × ${height}, shown at ${Math.round(scale * 100)}%`;
}

function sendMockState() {
  const mockState = { isShown: !getElement("hide").checked, isMuted: getElement("mute").checked };
  getElement("hidden-overlay").hidden = mockState.isShown;
  getElement("ad").contentWindow.postMessage({ mockState }, "*");
}

/** Does nothing if `options` are unchanged, because replacing them closes an open select. */
function setSelectOptions(id, options) {
  const select = getElement(id);
  if (options.map((option) => option.outerHTML).join("") === select.innerHTML) return;
  const previousValue = select.value;
  select.replaceChildren(...options);
  select.value = previousValue;
}

async function refreshOptions() {
  const { variants, networks } = await fetchJson("choices");
  const optionGroups = {};
  for (const { id, group, label } of variants) {
    optionGroups[group] ??= Object.assign(document.createElement("optgroup"), { label: group });
    optionGroups[group].append(new Option(label, id));
  }
  const networkOptions = networks.map(({ id, label }) => new Option(label, id));
  setSelectOptions("variant", Object.values(optionGroups));
  setSelectOptions("network", networkOptions);
  // The URL may be from an earlier run of the server, which had other files.
  for (const [name, entries] of Object.entries({ variant: variants, network: networks })) {
    if (!entries.some(({ id }) => id === urlParams.get(name))) setUrlParam(name, "");
  }
}

function showSelection({ selection, build }) {
  const languageOptions = (build?.languages ?? []).map((tag) => new Option(tag, tag));
  setSelectOptions("language", [new Option("Automatic", ""), ...languageOptions]);
  for (const select of CREATIVE_SELECTS) select.value = selection[select.id];
}

async function refreshStatus() {
  if (!renderedStatusJson) await refreshOptions();
  const requestedSelection = readSelection();
  const status = await fetchJson("status", requestedSelection);
  const isStale = JSON.stringify(requestedSelection) !== JSON.stringify(readSelection());
  const statusJson = JSON.stringify([requestedSelection, status]);
  if (isStale || statusJson === renderedStatusJson) return;
  renderedStatusJson = statusJson;
  showError(status.error);
  showSize(status.build);
  showFindings(status.build);
  showSelection(status);
  loadBuild(status);
  showPhoneLink(await fetchJson("phone", requestedSelection));
}

function handleRequestError({ status }) {
  renderedStatusJson = null;
  showError(
    status
      ? "The preview's server failed; its terminal says why."
      : "The preview's server does not answer. Start it again with: playable preview",
  );
}

/** Initializes `control` from the URL, and stores each change there before calling `onChange`. */
function bindControlToUrl(control, onChange) {
  const isCheckbox = control.type === "checkbox";
  if (isCheckbox) {
    control.checked = urlParams.has(control.id);
  } else {
    const index = [...control.options].findIndex(
      ({ value }) => value === urlParams.get(control.id),
    );
    control.selectedIndex = Math.max(0, index);
  }
  control.onchange = () => {
    setUrlParam(control.id, isCheckbox ? control.checked && "on" : control.value);
    onChange();
  };
}

getElement("device").append(...Object.keys(SCREEN_SIZES_BY_DEVICE).map((name) => new Option(name)));
for (const select of CREATIVE_SELECTS) {
  bindControlToUrl(select, () => refreshStatus().catch(handleRequestError));
}
for (const id of ["device", "rotate"]) bindControlToUrl(getElement(id), updateDeviceLayout);
for (const id of ["hide", "mute"]) bindControlToUrl(getElement(id), sendMockState);
getElement("restart").onclick = reloadFrame;
getElement("ad").onloadstart = () => getElement("log").replaceChildren();
getElement("ad").onload = () => {
  sendMockState();
  // With the focus, the game receives key events without a click.
  if (document.activeElement === document.body) getElement("ad").focus();
};
new ResizeObserver(updateDeviceLayout).observe(getElement("stage"));
addHostCallListener(logHostCall);
addEventListener("focus", () => refreshOptions().catch(handleRequestError));
updateDeviceLayout();
pollForChanges(readSelection, refreshStatus, handleRequestError);
