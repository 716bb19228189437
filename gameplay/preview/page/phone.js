// The phone's page: it shows the ad full-screen, and reloads it after each rebuild.
import { addHostCallListener, fetchJson, loadBuild, pollForChanges } from "./frame.js";

const NOTICE_DURATION_MS = 2500;

const getQuery = () => location.search;
let noticeTimerId;

function showError(message) {
  Object.assign(document.getElementById("error"), { hidden: !message, textContent: message });
}

// The mock host does not open the store, so a notice confirms the call.
function showStoreNotice() {
  const notice = document.getElementById("store-notice");
  notice.hidden = false;
  clearTimeout(noticeTimerId);
  noticeTimerId = setTimeout(() => (notice.hidden = true), NOTICE_DURATION_MS);
}

async function refreshStatus() {
  const status = await fetchJson("status", getQuery());
  showError(status.error);
  loadBuild(status);
}

addHostCallListener(({ isStoreCall }) => {
  if (isStoreCall) showStoreNotice();
});
pollForChanges(getQuery, refreshStatus, () =>
  showError("The preview has stopped. Start it, and scan its new code."),
);
