// The adapter for the html and pygbag builds, which run on any site, optionally in an iframe.
playableBridge.onsignal = (event) => {
  var isPublicEvent = /^(ready|start|win|lose|end|cta)$/.test(event);
  if (parent !== window && isPublicEvent) parent.postMessage({ playable: event }, "*");
};

playableBridge.openUrl = (url) => {
  var link = document.createElement("a");
  link.href = url;
  link.target = "_blank";
  link.rel = "noopener";
  link.click();
};
