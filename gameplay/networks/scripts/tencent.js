// Tencent's SDK defines only a class. The ad must create `_gdtUnSdk`, which the store call uses.
playableBridge.enqueueCall(
  () => window.GDTUnSdk,
  () => {
    window._gdtUnSdk = new window.GDTUnSdk({
      type: "playable",
      onSuccess: () => {},
      onError: (error) => console.warn(error),
    });
  },
);
