// Tencent's SDK defines only a class, from which the ad must create `_gdtUnSdk`.
mockHost.installStubs = () => {
  window.GDTUnSdk = function (options) {
    mockHost.recordCall("GDTUnSdk", [options]);
    const onClick = (...args) => mockHost.recordCall("_gdtUnSdk.playAble.onClick", args);
    if (options?.type === "playable") this.playAble = { onClick };
  };
};
