// Renders the preview's report on a build: its size, findings, calls to the mock host and QR code.
const MIN_LISTED_PART_BYTES = 100;

export const getElement = (id) => document.getElementById(id);

function createElement(tagName, textContent, className = "") {
  return Object.assign(document.createElement(tagName), { textContent, className });
}

function formatBytes(byteCount) {
  if (byteCount >= 999_500) return `${Number((byteCount / 1e6).toFixed(2))} MB`;
  return byteCount < 1000 ? `${byteCount} B` : `${Math.round(byteCount / 1000)} KB`;
}

function formatSizeLimit(build) {
  if (!build) return "";
  if (!build.maxBytes) return "in one file";
  const prefix = build.file.endsWith(".zip") ? "zipped, " : "";
  return `${prefix}of ${formatBytes(build.maxBytes)} ${build.isSizeLimitAdvisory ? "advised" : "allowed"}`;
}

export function logHostCall({ timestamp, text, isStoreCall }) {
  const log = getElement("log");
  const item = createElement("li", "", isStoreCall ? "success" : "");
  item.append(
    createElement("time", `${(timestamp / 1000).toFixed(1)}s`),
    createElement("span", text),
  );
  log.append(item);
  log.scrollTop = log.scrollHeight;
}

export function showSize(build) {
  const partElements = Object.entries(build?.parts ?? {})
    .filter(([, byteCount]) => byteCount > MIN_LISTED_PART_BYTES)
    .sort((first, second) => second[1] - first[1])
    .flatMap(([name, byteCount]) => [
      createElement("dt", name),
      createElement("dd", formatBytes(byteCount)),
    ]);
  getElement("parts").replaceChildren(...partElements);
  getElement("file").textContent = build?.file ?? "";
  getElement("bytes").textContent = build ? formatBytes(build.bytes) : "No build";
  getElement("size-limit").textContent = formatSizeLimit(build);
  const meter = getElement("size-meter");
  meter.hidden = !build?.maxBytes;
  if (meter.hidden) return;
  meter.classList.toggle("is-over-limit", build.bytes > build.maxBytes);
  meter.firstChild.style.width = `${Math.min(100, (100 * build.bytes) / build.maxBytes)}%`;
}

export function showFindings(build) {
  const items = [];
  const addItem = (severity, message) => items.push(createElement("li", message, severity));
  for (const error of build?.errors ?? []) addItem("error", error);
  if (build?.maxBytes && !items.length) addItem("success", "Passes the static rules");
  for (const warning of build?.warnings ?? []) addItem("warning", warning);
  if (build?.hasPlaceholderLink) {
    addItem("warning", "The store link is fake. To build for this network, set storeUrl.");
  }
  if (build?.downscaledFiles.length) {
    addItem("warning", `Made smaller to fit the size limit: ${build.downscaledFiles.join(", ")}`);
  }
  getElement("findings").replaceChildren(...items);
}

export function showError(message) {
  getElement("error").hidden = !message;
  getElement("error").lastChild.textContent = message ?? "";
  getElement("build").classList.toggle("is-stale", Boolean(message));
}

/** `phoneInfo` is the `/phone` response, which is null if the preview is not served to phones. */
export function showPhoneLink(phoneInfo) {
  getElement("share").hidden = !phoneInfo;
  getElement("share-hint").hidden = Boolean(phoneInfo);
  if (!phoneInfo) return;
  getElement("qr").src = phoneInfo.qr;
  getElement("link").href = phoneInfo.link;
  getElement("share-status").textContent = phoneInfo.isVariantShared
    ? "Scan this with a phone on the same Wi-Fi."
    : "Phones get only the variant that the preview opened on.";
}
