// The canvas host's entry point: it decompresses the payload, starts Python and resumes it each frame.
// `playableBridge`, from the page's first script, is its only interface to the ad network.
import { createAudioPlayer } from "./audio_player.js";
import { createCompositor } from "./compositor.js";
import { addInputListeners } from "./input.js";
import { decompressBlob } from "./payload.js";
import { loadPython } from "./python.js";

const bridge = self.playableBridge;

/** Resolves to the decoded images by name. An image that fails to decode is omitted. */
async function loadImages(urlsByName) {
  const images = {};
  const loadImage = ([name, url]) =>
    new Promise((resolve) => {
      const image = new Image();
      image.onload = () => {
        images[name] = image;
        resolve();
      };
      image.onerror = resolve;
      image.src = url;
    });
  await Promise.all(Object.entries(urlsByName).map(loadImage));
  return images;
}

async function startGame(payload) {
  const { constants } = payload;
  const [runPython, romfs, assetImages] = await Promise.all([
    decompressBlob(payload.wasm).then((wasmBytes) => loadPython(wasmBytes, console.log)),
    decompressBlob(payload.romfs),
    loadImages(payload.imageUrls),
    ...bridge.fontLoadPromises,
  ]);
  const canvas = document.getElementById("canvas");
  const compositor = createCompositor(canvas, assetImages, constants);
  const audioPlayer = createAudioPlayer(payload.sounds, payload.music, bridge);
  let notifyPython, frameCallback, idleTimerId, frameRequestId;
  let hasFailed = false;
  let frameStartTime = 0; // 0 in the first frame, which has no time budget
  let lastPollTime = 0;
  // The state that was last sent to Python.
  let viewport = [];
  let isVisible = true;
  let hasEndCard = true;

  /** After the first exception, the fallback card is shown and every wrapped call does nothing. */
  function catchFailures(callback) {
    return (...args) => {
      try {
        return hasFailed ? undefined : callback(...args);
      } catch (error) {
        hasFailed = true;
        audioPlayer.setMusicEnabled(false);
        bridge.reportFailure(error);
      }
    };
  }

  /** Sends Python each change in the bridge's state. */
  function pollBridge() {
    lastPollTime = frameStartTime;
    const newViewport = bridge.measureViewport().split(",").map(Number);
    if (String(newViewport) !== String(viewport)) {
      viewport = newViewport;
      const [width, height, pixelRatio, ...insets] = viewport;
      compositor.resize(width, height, pixelRatio);
      notifyPython("size", width, height, ...insets);
    }
    if (isVisible !== bridge.isVisible) {
      isVisible = bridge.isVisible;
      notifyPython("visible", isVisible);
    }
    if (hasEndCard !== bridge.hasEndCard()) {
      hasEndCard = !hasEndCard;
      notifyPython("endCard", hasEndCard);
    }
    if (!frameCallback) return; // the requests stay pending until the main loop has started
    if (bridge.isSkipRequested) {
      bridge.isSkipRequested = false;
      notifyPython("skip");
    }
    if (bridge.isMuteRequested) {
      bridge.isMuteRequested = false;
      notifyPython("mute");
    }
  }

  const runFrame = catchFailures(() => {
    frameRequestId = 0;
    frameStartTime = performance.now();
    if (frameStartTime - lastPollTime > constants.viewportPollIntervalMs) pollBridge();
    frameCallback();
  });

  function requestFrame() {
    if (idleTimerId) clearTimeout(idleTimerId);
    idleTimerId = 0;
    if (!frameRequestId) frameRequestId = requestAnimationFrame(runFrame);
  }

  // Python imports this object as the module `page`: see gameplay/hosts/canvas/host.py.
  const page = Object.assign({}, compositor, {
    language: bridge.language,
    prefersReducedMotion: matchMedia("(prefers-reduced-motion: reduce)").matches,
    waitsForTap: Boolean(bridge.waitsForTap),
    getTime: () => performance.now() / 1000,
    playSound: audioPlayer.playSound,
    setMusicEnabled: audioPlayer.setMusicEnabled,
    emitEvent: bridge.emitEvent,
    setCtaRect: bridge.setCtaRect,
    loadValue: bridge.loadValue,
    storeValue: bridge.storeValue,
    getStoredKeys: bridge.getStoredKeys,
    setListener(listener) {
      notifyPython = listener;
      pollBridge();
    },
    setFrameCallback(callback) {
      frameCallback = callback;
    },
    presentFrame(idleSeconds) {
      const isComplete = compositor.render(frameStartTime);
      if (isComplete && idleSeconds) idleTimerId = setTimeout(runFrame, idleSeconds * 1000);
      else requestFrame();
    },
  });

  runPython(romfs, page, constants.entryModule);
  frameCallback();

  addInputListeners(canvas, {
    getViewport: () => viewport,
    sendEvent: catchFailures((...event) => {
      const isHandled = notifyPython(...event);
      requestFrame();
      return isHandled;
    }),
    onUserGesture: audioPlayer.unlock,
    wheelZoomFactor: constants.wheelZoomFactor,
  });
  bridge.onchange = catchFailures(() => {
    pollBridge();
    audioPlayer.updatePlayback();
    requestFrame();
  });
  canvas.addEventListener("contextrestored", () => {
    viewport = []; // forces a "size" event, after which Python rebuilds the screen
    bridge.onchange();
  });

  function getSnapshot() {
    const snapshot = JSON.parse(notifyPython("snapshot"));
    snapshot.busy ||= compositor.hasDirtyRects();
    return snapshot;
  }
  function fireSceneEvent(name) {
    notifyPython("sceneEvent", String(name));
    requestFrame();
  }
  self.playable = Object.freeze({ snapshot: getSnapshot, fireSceneEvent });
  performance.mark("playable:interactive");
  bridge.emitEvent("ready");
}

self.playableBoot = (payload) => startGame(payload).catch(bridge.reportFailure);
