"""A scene that uses every key, and the images that it needs."""

from PIL import Image

FRAME_COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]  # of frames.gif, 0.2 seconds each


def write_scene_images(directory):
    """Write `wide.png` (2:1, with a 10 px yellow border), `green.png` and `frames.gif`."""
    wide = Image.new("RGB", (120, 60), "#ffff00")
    wide.paste("#ff00ff", (10, 10, 110, 50))
    wide.save(directory / "wide.png")
    Image.new("RGB", (40, 40), "#00ff00").save(directory / "green.png")
    first, *others = (Image.new("RGB", (40, 40), color) for color in FRAME_COLORS)
    first.save(directory / "frames.gif", save_all=True, append_images=others, duration=200, loop=0)


def create_box(x, y, width=0.2, height=0.1):
    return {"x": x, "y": y, "width": width, "height": height}


def create_full_scene(directory, has_loops=True, is_ad=True):
    """Return a variant's `scene`. Without `has_loops`, its frame depends only on the session."""
    write_scene_images(directory)
    play = {
        "board": {"on": {"mistake": {"animation": "shake", "seconds": 0.5}}},
        "mute": {"opacity": 0.8, "on": {"progress50": {"visible": False}, "lose": {"angle": 20}}},
        "progress": {"z": 3, "bind": {"progress": {"fill": [0.3, 1]}}},
        "contained": create_box(0.15, 0.2) | {"image": "wide.png", "animation": "pop"},
        "covered": create_box(0.4, 0.2) | {"image": "wide.png", "fit": "cover", "angle": 30},
        "sliced": create_box(0.75, 0.25, 0.4, 0.2) | {"image": "wide.png", "fit": "slice", "z": -1},
        "label": {
            "text": "Help",
            "portrait": create_box(0.5, 0.35, 0.5, 0.05),
            "landscape": create_box(0.2, 0.5) | {"color": "#ffcc00"},
            "on": {"move": {"text": "Go on"}, "win": {"text": "Saved"}, "lose": {"text": "Oh"}},
        },
        "hero": create_box(0.15, 0.7)
        | {
            "image": "wide.png",
            "bind": {"progress": {"x": [0.15, 0.85], "scale": [0.8, 1.4]}},
            "on": {
                "complete": {"image": "green.png", "animation": "pop", "seconds": 0.6},
                "mistake": {"color": "#ff8080"},
                "progress75": {"image": "frames.gif" if has_loops else "green.png", "z": -2},
                "win": {"visible": False, "animation": "fade", "sound": "tap"},
            },
        },
        "flood": create_box(0.5, 0.8, 0.8, 0.2)
        | {"color": "#0080ffc0", "z": 2, "angle": -8, "bind": {"progress": {"fill": [0.9, 0.1]}}},
    }
    end_card = {
        "badge": create_box(0.2, 0.2)
        | {"color": "#ff8800", "on": {"win": {"color": "#00ff88"}, "lose": {"angle": 45}}}
    }
    if has_loops:
        for index, animation in enumerate(("pulse", "bob", "shake", "spin")):
            box = create_box(0.2 + 0.2 * index, 0.45, 0.1, 0.05)
            play[animation] = box | {"image": "frames.gif", "animation": animation}
        play["timer"] = create_box(0.5, 0.55) | {
            "color": "#ff0000",
            "bind": {"time": {"y": [0.55, 0.6], "opacity": [1, 0.2]}},
            "on": {"idle": {"color": "#0000ff", "seconds": 1}},
        }
    return {"play": play, "endCard": end_card} if is_ad else {"play": play}
