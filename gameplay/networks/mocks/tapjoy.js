// Stores the API that the ad registers with Tapjoy, so that a test can call `mockHost.skipAd`.
((host) => {
  const installDefaultStubs = host.installStubs;
  host.installStubs = () => {
    installDefaultStubs();
    TJ_API.directives = { showEndCard: true };
    TJ_API.setPlayableAPI = (api) => {
      host.recordCall("TJ_API.setPlayableAPI", [api]);
      host.skipAd = () => api.skipAd();
    };
  };
})(mockHost);
