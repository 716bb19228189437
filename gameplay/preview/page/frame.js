// Keeps the iframe #ad on the latest build. The preview's page and the phone's page both use it.
const RETRY_DELAY_MS = 700;

const frame = document.getElementById("ad");
let frameUrl = "about:blank";

/** For an HTTP error, it rejects with an `Error` that has the response's `status`. */
export async function fetchJson(path, query = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`);
  if (!response.ok)
    throw Object.assign(new Error(response.statusText), { status: response.status });
  return response.json();
}

export function reloadFrame() {
  frame.contentWindow.location.replace(frameUrl);
  frame.dispatchEvent(new Event("loadstart"));
}

/** Loads the build of a `/status` response, unless it is already loaded. */
export function loadBuild({ selection, build }) {
  const url = build
    ? `ad?${new URLSearchParams({ ...selection, revision: build.revision })}`
    : "about:blank";
  if (url === frameUrl) return;
  frameUrl = url;
  reloadFrame();
}

/** Long-polls the server. Calls `refresh` now, and whenever the files of `getQuery()` may have changed. */
export async function pollForChanges(getQuery, refresh, onError) {
  for (;;) {
    try {
      await refresh();
      await fetchJson("wait", getQuery());
    } catch (error) {
      onError(error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY_MS));
    }
  }
}

/** Calls `listener` with each call that the ad makes to its mock host. */
export function addHostCallListener(listener) {
  addEventListener("message", ({ source, data }) => {
    if (source === frame.contentWindow && data?.mockCall) listener(data.mockCall);
  });
}
