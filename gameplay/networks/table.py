"""The networks. A megabyte is 1,000,000 bytes, the stricter reading."""

from gameplay.networks.network import Network

_MB = 1_000_000
_UNDER_5_MB = 5 * _MB - 1

_SITE = Network("html", "Web page", "playableBridge.follow(url)", scripts=("embed",))
_MRAID = Network("", "", "mraid.open(url)", 5 * _MB, scripts=("mraid",), sdk="mraid.js")
_UNITY = _MRAID._replace(
    id="unity", title="Unity Ads", cap=_UNDER_5_MB, rules=("first-tap", "hidden-sound", "file-name")
)

_ROWS = (
    _SITE,
    _SITE._replace(id="pygbag", title="pygbag site", forms=("site",)),
    Network(
        "meta",
        "Meta",
        "FbPlayableAd.onCTAClick()",
        2 * _MB,
        forms=("html", "zip"),
        page_cap=2 * _MB,
        zip_cap=5 * _MB,
        max_files=100,
        rules=("cta-text", "mraid-text", "redirect"),
    ),
    Network(
        "google",
        "Google Ads",
        "ExitApi.exit()",
        5 * _MB,
        forms=("zip",),
        entries=("index.html", "*.html"),
        sdk="https://tpc.googlesyndication.com/pagead/gadgets/html5/api/exitapi.js",
        metas=(
            (
                "ad.orientation",
                ("portrait,landscape", "landscape,portrait", "portrait", "landscape"),
            ),
            ("ad.size", ("width=320,height=480", "width=480,height=320")),
        ),
        max_files=512,
        file_names=r"[A-Za-z0-9._/-]+",
        rules=("storage", "frame", "early-sound", "encoding"),
    ),
    _MRAID._replace(
        id="applovin",
        title="AppLovin",
        scripts=("mraid", "queue", "applovin"),
        optional_calls=("ALPlayableAnalytics.trackEvent(name)",),
        rules=("first-tap", "early-sound", "hidden-sound", "early-mraid"),
    ),
    _UNITY,
    _UNITY._replace(id="ironsource", title="ironSource"),
    Network(
        "mintegral",
        "Mintegral",
        "window.install()",
        5 * _MB,
        forms=("zip",),
        entries=("{name}/{name}.html",),
        scripts=("queue", "mintegral"),
        lifecycle=("window.gameReady()", "window.gameEnd()"),
        optional_calls=("window.gameRetry()",),
        hooks=("gameStart", "gameClose"),
        rules=("preview-util", "console", "redirect", "zip-name"),
    ),
    Network(
        "tiktok",
        "TikTok / Pangle",
        "window.openAppStore()",
        _UNDER_5_MB,
        forms=("zip",),
        sdk="https://sf16-muse-va.ibytedtos.com/obj/union-fe-nc-i18n/playable/sdk/playable-sdk.js",
        sdk_place="body",
        config=("playable_orientation", (0, 1, 2)),
        rules=("mraid-text", "redirect"),
    ),
    _MRAID._replace(
        id="liftoff",
        title="Liftoff",
        forms=("html", "zip"),
        entries=("index.html", "*/index.html", "*/*.html", "*.html"),
        file_names=r"[ -~]+",
        rules=("redirect", "frame", "early-sound", "early-mraid"),
    ),
    Network(
        "vungle",
        "Vungle",
        'parent.postMessage("download", "*")',
        5 * _MB,
        forms=("zip",),
        entries=("ad.html", "index.html"),
        scripts=("vungle",),
        lifecycle=('parent.postMessage("complete", "*")',),
        events=("ad-event-pause", "ad-event-resume"),
        file_names=r"[^/]+",
        rules=("mraid-text", "redirect"),
    ),
    Network(
        "moloco",
        "Moloco",
        "FbPlayableAd.onCTAClick()",
        _UNDER_5_MB,
        rules=("cta-text", "xhr", "mraid-text", "redirect"),
    ),
    Network(
        "snapchat",
        "Snapchat",
        "ScPlayableAd.onCTAClick()",
        5 * _MB,
        forms=("zip",),
        config=("orientation", (1,)),
        rules=("mraid-text", "redirect"),
    ),
    _MRAID._replace(id="chartboost", title="Chartboost", cap=3 * _MB, rules=("mraid-close",)),
    _MRAID._replace(id="inmobi", title="InMobi", forms=("html", "zip")),
    Network(
        "bigo",
        "BIGO",
        "window.BGY_MRAID.open()",
        _UNDER_5_MB,
        forms=("zip",),
        scripts=("queue", "bigo"),
        lifecycle=("window.BGY_MRAID.gameReady()", "window.BGY_MRAID.gameEnd()"),
        sdk="https://static-web.likeevideo.com/as/common-static/big-data/dsp-public/"
        "bgy-mraid-sdk.js",
        sdk_place="body",
        config=("orientation", (0, 1, 2)),
        file_names=r"index\.html|config\.json",
        rules=("mraid-text", "redirect"),
    ),
    _MRAID._replace(id="digitalturbine", title="Digital Turbine"),
    Network(
        "mytarget",
        "myTarget",
        "MTRG.onCTAClick()",
        2 * _MB,
        forms=("zip",),
        metas=(("ad.size", ("width=100%,height=100%",)),),
        file_names=r"index\.html",
        rules=("mraid-text",),
    ),
    Network(
        "tapjoy",
        "Tapjoy",
        "window.TJ_API.click()",
        2 * _MB,
        scripts=("queue", "tapjoy"),
        lifecycle=("window.TJ_API.gameplayFinished()",),
        optional_calls=(
            "window.TJ_API.objectiveComplete()",
            "window.TJ_API.setPlayableAPI(api)",
            "window.TJ_API.setPlayableBuild(name)",
            "window.TJ_API.error(message)",
        ),
    ),
    Network(
        "tencent",
        "Tencent",
        "window._gdtUnSdk.playAble.onClick()",
        3 * _MB,
        forms=("zip",),
        scripts=("queue", "tencent"),
        lifecycle=("window.GDTUnSdk(options)",),
        sdk="https://qzs.gdtimg.com/union/res/union_sdk/page/unjs/unsdk.js",
        config=("config.play_direction", (0, 1, 2)),
        file_names=r"[ -~]+",
        rules=("mraid-text", "document-write"),
    ),
)

NETWORKS = {row.id: row for row in _ROWS}
