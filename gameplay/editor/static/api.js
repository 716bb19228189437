// HTTP client of the editor's server. Every write is answered with the new view and an `error` message.
import { getState, LEVEL_TAB, setState } from "./store.jsx";
import { showErrorToast, showToast } from "./toast.jsx";

const RETRY_DELAY_MS = 1000;
// The state that refers to one document, and is reset when another is opened.
const INITIAL_DOCUMENT_STATE = {
  drafts: {},
  uploadErrors: {},
  dialog: null,
  activeTab: LEVEL_TAB,
  previewScene: "level",
  selectedLayerId: null,
  isLevelTableOpen: false,
  isSolutionVisible: false,
  areTrapsVisible: false,
};

let queueTail = Promise.resolve();
let lastUnsentRequest = null;

async function fetchJson(path, query = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`);
  if (response.ok) return response.json();
  throw Object.assign(new Error(response.statusText), { status: response.status });
}

async function postBody(path, body) {
  try {
    const response = await fetch(path, { method: "POST", body });
    return response.ok ? await response.json() : { error: await response.text() };
  } catch {
    return { error: "The request did not reach the editor's server." };
  }
}

/** Stores `view`, unless it is only a version number or is older than the stored view. */
function applyView(view) {
  if (view.notice) showToast(view.notice);
  const oldView = getState().view;
  if (!view.file || view.version < (oldView?.version ?? 0)) return;
  const isOtherDocument = oldView && view.documentId !== oldView.documentId;
  setState({ view, ...(isOtherDocument && INITIAL_DOCUMENT_STATE) });
}

/**
 * Queues a POST. Requests are sent one at a time, in order. Resolves to the response.
 *
 * `request.getBody` is called when it is sent, and `request.onResponse` before the next is sent.
 * It replaces the last request in the queue if that is unsent and has the same `coalesceKey`.
 * If `request.shouldCancel` returns true at its turn, it resolves to `{ isCancelled: true }` unsent.
 */
export function enqueueRequest(request) {
  if (request.coalesceKey && request.coalesceKey === lastUnsentRequest?.coalesceKey) {
    Object.assign(lastUnsentRequest, request);
    return queueTail;
  }
  lastUnsentRequest = request;
  setState({ pendingRequestCount: getState().pendingRequestCount + 1, toast: null });
  queueTail = queueTail.then(async () => {
    if (lastUnsentRequest === request) lastUnsentRequest = null;
    const response = request.shouldCancel?.()
      ? { isCancelled: true }
      : await postBody(request.path, request.getBody());
    applyView(response);
    request.onResponse?.(response);
    setState({ pendingRequestCount: getState().pendingRequestCount - 1 });
    return response;
  });
  return queueTail;
}

export async function waitForRequests() {
  while (getState().pendingRequestCount > 0) await queueTail;
}

/** Resolves to the response. The caller must display its `error`. */
export function postJson(path, values = {}, options = {}) {
  return enqueueRequest({ path, getBody: () => JSON.stringify(values), ...options });
}

function showResponseError({ error }) {
  if (error) showErrorToast(error);
}

/** Runs an editor command, and shows its error in a toast. Resolves to whether it succeeded. */
export async function runCommand(name, values = {}, coalesceKey = null) {
  const response = await postJson(`do/${name}`, values, {
    coalesceKey,
    onResponse: showResponseError,
  });
  return !response.error;
}

/** Resolves to the response. The caller must display its `error`. */
export async function postFile(path, file, parameters = []) {
  const { maxUploadBytes } = getState().constants;
  if (file.size > maxUploadBytes) {
    return { error: `${file.name} is larger than the limit of ${maxUploadBytes / 1e6} MB.` };
  }
  const query = new URLSearchParams([["name", file.name], ...parameters]);
  return enqueueRequest({ path: `${path}?${query}`, getBody: () => file });
}

/** Sets the errors of the rejected files that are displayed at the field `keyPath`. */
export function setUploadErrors(keyPath, errors) {
  setState({ uploadErrors: { ...getState().uploadErrors, [keyPath]: errors } });
}

/** Displays the error of `response` at the field `keyPath`, or in a toast if that is empty. */
function showUploadError(response, keyPath) {
  if (keyPath.length === 0) return showResponseError(response);
  const oldErrors = getState().uploadErrors[keyPath] ?? [];
  if (response.error) setUploadErrors(keyPath, [...oldErrors, response.error]);
}

/** Uploads `file` to the field at `keyPath`, or as the board's shape if `keyPath` is empty. */
export async function uploadFile(file, keyPath = []) {
  const parameters = keyPath.map((key) => ["key", key]);
  setUploadErrors(keyPath, []);
  const response = await postFile("upload", file, parameters);
  showUploadError(response, keyPath);
  return !response.error;
}

/** Stores a "picture" or a "sound" beside the variant. Resolves to its name, if it is valid. */
export async function uploadLayerFile(file, kind, keyPath = []) {
  setUploadErrors(keyPath, []);
  const response = await postFile("upload", file, [["kind", kind]]);
  showUploadError(response, keyPath);
  return response.fileName;
}

/**
 * Returns a function that GETs `path` with a query, then calls `onResponse(response, query)`.
 * One request is in flight at a time. A repeated or superseded query is not sent.
 */
export function createLatestFetcher(path, onResponse) {
  let latestQuery;
  let sentQueryJson;
  let isFetching = false;
  return async (query) => {
    latestQuery = query;
    if (isFetching) return;
    isFetching = true;
    while (sentQueryJson !== JSON.stringify(latestQuery)) {
      const sentQuery = latestQuery;
      sentQueryJson = JSON.stringify(sentQuery);
      try {
        await onResponse(await fetchJson(path, sentQuery), sentQuery);
      } catch (error) {
        if (error.status) continue;
        sentQueryJson = null; // a network error: the next call retries
        break;
      }
    }
    isFetching = false;
  };
}

/** Long-polls for changes made elsewhere: a verdict, a file on disk, or another tab's edit. */
export async function pollView() {
  while (true) {
    try {
      if (!getState().constants) setState({ constants: await fetchJson("constants") });
      const view = await fetchJson("view", { after: getState().view?.version ?? -1 });
      if (getState().isDisconnected) setState({ isDisconnected: false });
      applyView(view);
    } catch {
      setState({ isDisconnected: true });
      await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY_MS));
    }
  }
}
