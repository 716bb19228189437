// The site's service worker. It requests the page from the host first, so that a visit gets the
// newest version, and serves the cached page when the host is slow, down or sends another page.
// The other files are cached once, at install: a change to any of them changes `version`.
((files, pageFile, version) => {
  var TIMEOUT_MS = 3000;
  // Not a hash: a host may inject its own scripts, and a newer upload must match too.
  var COMPLETE_PAGE_PATTERN = /playableBridge[\s\S]*<\/html>/;
  var scope = registration.scope;
  var cachePrefix = `playable-puzzles ${scope} `; // other sites may share the origin
  var cacheName = cachePrefix + version;

  // Status 200 is not enough, since a host may answer every URL with a maintenance page.
  function isSiteFile(file, body) {
    if (file !== pageFile) return Promise.resolve(body.type.indexOf("text/html") !== 0);
    return new Response(body).text().then((text) => COMPLETE_PAGE_PATTERN.test(text));
  }

  // The response is rebuilt from its whole body. So an interrupted download is never served, and
  // neither is a redirected response, which a browser refuses for a navigation.
  function downloadFile(file, url, redirect) {
    return fetch(url, { cache: "no-cache", redirect: redirect }).then((response) => {
      if (response.type === "opaqueredirect") return response;
      if (!response.ok) throw new Error(`${url}: status ${response.status}`);
      return response.blob().then((body) => {
        return isSiteFile(file, body).then((isValid) => {
          if (!isValid) throw new Error(`${url}: the response is not this site's ${file}`);
          return new Response(body, { headers: response.headers });
        });
      });
    });
  }

  function cacheFile(file, response) {
    var copy = response.clone();
    return caches.open(cacheName).then((cache) => copy.ok && cache.put(file, copy));
  }

  function getCachedResponse(file, request) {
    return caches
      .match(file, { cacheName: cacheName })
      .then((response) => response || fetch(request));
  }

  // If this script returns 404 or 410, the site has been replaced by another page at the same URL.
  function fetchReplacementPage(request) {
    return fetch(location.href, { cache: "no-cache" }).then((scriptResponse) => {
      if (scriptResponse.status !== 404 && scriptResponse.status !== 410) {
        throw new Error("the site still exists");
      }
      return fetch(request).then((response) => {
        if (!response.ok) throw new Error(`${request.url}: status ${response.status}`);
        return response;
      });
    });
  }

  function getPageResponse(event) {
    var request = event.request;
    var download = downloadFile(pageFile, request.url, request.redirect);
    event.waitUntil(download.then(cacheFile.bind(null, pageFile)).catch(() => {}));
    return new Promise((resolve, reject) => {
      download.catch(fetchReplacementPage.bind(null, request)).then(resolve, reject);
      setTimeout(reject, TIMEOUT_MS);
    }).catch(getCachedResponse.bind(null, pageFile, request));
  }

  addEventListener("install", (event) => {
    var cacheWrites = files.map((file) =>
      downloadFile(file, file, "follow").then(cacheFile.bind(null, file)),
    );
    event.waitUntil(Promise.all(cacheWrites).then(skipWaiting.bind(self)));
  });

  addEventListener("activate", (event) => {
    function deleteIfOutdated(name) {
      return name !== cacheName && name.indexOf(cachePrefix) === 0 && caches.delete(name);
    }
    event.waitUntil(
      caches
        .keys()
        .then((names) => Promise.all(names.map(deleteIfOutdated).concat(clients.claim()))),
    );
  });

  addEventListener("fetch", (event) => {
    var request = event.request;
    var url = request.url.split(/[?#]/)[0];
    var file = url.slice(scope.length) || pageFile;
    if (request.method !== "GET" || url.indexOf(scope) !== 0 || files.indexOf(file) < 0) return;
    event.respondWith(
      file === pageFile ? getPageResponse(event) : getCachedResponse(file, request),
    );
  });
})($files, $page, $version);
