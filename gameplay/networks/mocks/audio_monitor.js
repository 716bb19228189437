// Intercepts the ad's audio output, to detect playback and to mute it.
((host) => {
  const SILENCE_THRESHOLD = 1e-4;
  const monitorsByContext = new Map();
  const mediaElements = new Set();
  let volume = 1;

  const originalConnect = window.AudioNode?.prototype.connect;

  /** The input of an analyser and a gain node that are inserted before `context.destination`. */
  function getMonitorInput(context) {
    if (!monitorsByContext.has(context)) {
      const analyser = context.createAnalyser();
      const gainNode = context.createGain();
      gainNode.gain.value = volume;
      originalConnect.call(analyser, gainNode);
      originalConnect.call(gainNode, context.destination);
      monitorsByContext.set(context, { analyser, gainNode });
    }
    return monitorsByContext.get(context).analyser;
  }

  if (originalConnect) {
    AudioNode.prototype.connect = function (target, ...args) {
      const isOffline = Boolean(this.context.startRendering);
      const isDeviceOutput = target === this.context.destination && !isOffline;
      originalConnect.call(this, isDeviceOutput ? getMonitorInput(this.context) : target, ...args);
      return target;
    };
  }

  const originalPlay = HTMLMediaElement.prototype.play;
  HTMLMediaElement.prototype.play = function () {
    mediaElements.add(this);
    return originalPlay.call(this);
  };
  addEventListener("play", (event) => mediaElements.add(event.target), true);

  function isContextAudible([context, { analyser }]) {
    if (context.state !== "running") return false;
    const samples = new Float32Array(analyser.fftSize);
    analyser.getFloatTimeDomainData(samples);
    return samples.some((sample) => Math.abs(sample) > SILENCE_THRESHOLD);
  }

  function isElementAudible(element) {
    const hasAudioTrack = element.webkitAudioDecodedByteCount !== 0;
    return hasAudioTrack && !element.paused && !element.muted && element.volume > 0;
  }

  host.isAudioPlaying = () =>
    [...monitorsByContext].some(isContextAudible) || [...mediaElements].some(isElementAudible);
  host.setOutputMuted = (isMuted) => {
    volume = isMuted ? 0 : 1;
    for (const { gainNode } of monitorsByContext.values()) gainNode.gain.value = volume;
  };
})(mockHost);
