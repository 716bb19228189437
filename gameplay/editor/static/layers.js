// Selectors and commands for the layers of the scene.
import { runCommand, uploadLayerFile } from "./api.js";
import { discardDrafts } from "./drafts.js";
import { getState, setState } from "./store.jsx";

export const getScreenName = ({ previewScene }) => (previewScene === "end" ? "endCard" : "play");
export const getOrientation = ({ isLandscape }) => (isLandscape ? "landscape" : "portrait");
export const getLayers = (state) => state.view.layers[getScreenName(state)];

export const getSelectedLayer = (state) =>
  getLayers(state).find(({ id }) => id === state.selectedLayerId);

export const selectLayer = (selectedLayerId) => setState({ selectedLayerId });

/** The running ad's `{ rect, visible }` of the layer `id`, if it has shown this screen. */
export function getRenderedLayer(state, id) {
  const { adSnapshot } = state;
  const hasLayer =
    adSnapshot?.screen === getScreenName(state) && Object.hasOwn(adSnapshot.layers, id);
  return hasLayer ? adSnapshot.layers[id] : undefined;
}

export const isLayerVisible = (state, layer) =>
  layer.values[getOrientation(state)].visible ?? getRenderedLayer(state, layer.id)?.visible ?? true;

/** The `{ text, key, isWarning }` of each invalid key of `layer`, and of each failed layout check. */
export function getLayerIssues(state, layer, screen = getScreenName(state)) {
  const layoutIssues = state.layoutIssues.filter(
    (issue) => issue.screen === screen && issue.layerId === layer.id,
  );
  return [...layer.errors, ...layoutIssues];
}

export const hasScreenError = (state, screen) =>
  state.view.layers[screen].some((layer) =>
    getLayerIssues(state, layer, screen).some(({ isWarning }) => !isWarning),
  );

/** The arguments that identify the layer `id`, in the displayed screen and orientation. */
export const getLayerArguments = (state, id) => ({
  screen: getScreenName(state),
  layer_id: id,
  orientation: getOrientation(state),
});

/** Runs a command that appends a custom layer, and selects that layer. */
export async function addLayer(command, values) {
  const screen = getScreenName(getState());
  if (!(await runCommand(command, { screen, ...values }))) return;
  selectLayer(getState().view.layers[screen].findLast(({ isBuiltIn }) => !isBuiltIn).id);
}

/** `center` is `[x, y]` in fractions of the screen, or undefined for the default position. */
export async function addImageLayers(files, center) {
  for (const file of files) {
    const fileName = await uploadLayerFile(file, "picture");
    if (fileName) await addLayer("add_image_layer", { file_name: fileName, center });
  }
}

export function removeLayer(id) {
  const screen = getScreenName(getState());
  discardDrafts(
    ({ binding }) => binding.arguments.screen === screen && binding.arguments.layer_id === id,
  );
  return runCommand("remove_layer", { screen, layer_id: id });
}

export const getAdWindow = () => document.getElementById("ad").contentWindow;
