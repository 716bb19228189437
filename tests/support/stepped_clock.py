"""A fake page clock, which makes a scripted game independent of the machine's speed."""

# An init script. Frames and timers fire only during `await pause(milliseconds)`, which does not
# sleep. Each `performance.now()` call advances the clock, so that time-sliced work ends.
STEPPED_CLOCK = """{
  const FRAME = 16, LOOK = 0.05, timers = new Map(), channel = new MessageChannel();
  let now = 0, lastTimer = 0;
  performance.now = () => (now += LOOK);
  window.setTimeout = (callback, wait = 0) => {
    timers.set(++lastTimer, { callback, due: now + wait });
    return lastTimer;
  };
  window.clearTimeout = (timer) => void timers.delete(timer);
  window.requestAnimationFrame = (callback) => setTimeout(callback);
  window.pause = async (milliseconds) => {
    for (const end = now + milliseconds; now < end; now += FRAME) {
      for (const [timer, { callback, due }] of [...timers]) {
        if (due <= now && timers.delete(timer)) callback();
      }
    }
    channel.port2.postMessage(0);
    await new Promise((resolve) => (channel.port1.onmessage = resolve));
  };
}"""
