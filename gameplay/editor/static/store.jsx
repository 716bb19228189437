// The state that components share. Actions use `getState` and `setState`, components `useStore`.
import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";

export const LEVEL_TAB = "Level";
export const SCENE_TAB = "Scene";
export const CREATIVES_TAB = "Creatives";

let state = {
  // Responses from the server.
  constants: null,
  view: null,
  renderedBoard: null,
  previewStatus: null,
  layoutIssues: [],
  // Connection.
  isDisconnected: false,
  pendingRequestCount: 0,
  // Local to this browser tab.
  drafts: {},
  uploadErrors: {}, // a list of messages for each field, by key path
  dialog: null,
  toast: null,
  activeTab: LEVEL_TAB,
  isLevelTableOpen: false,
  toolName: "",
  color: null,
  isDrawing: false, // during a stroke, and for a short delay after it
  isSolutionVisible: false,
  areTrapsVisible: false,
  hoveredAnnotationIndex: null,
  previewScene: "level",
  isLandscape: false,
  deviceIndex: 0,
  selectedLayerId: null,
  layerSection: "Appearance",
  adSnapshot: null, // the layers of the running ad
  isPlayingAd: false, // in the Scene tab, the ad gets the pointer instead of the layers' handles
  isEditShared: true, // a layer's form writes to both orientations
  isDraggingFile: false,
  dropTargetId: null,
  packOptions: { networks: ["html", "meta", "google"] },
  videoOptions: {},
  isDownloadPending: false, // this tab started the export, and has not downloaded its file
};

const listeners = new Set();
const StoreContext = createContext(state);

export const getState = () => state;
export const useStore = () => useContext(StoreContext);

export function setState(changes) {
  state = { ...state, ...changes };
  for (const listener of listeners) listener(state);
}

export function StoreProvider({ children }) {
  const [snapshot, setSnapshot] = useState(state);
  useLayoutEffect(() => {
    listeners.add(setSnapshot);
    return () => listeners.delete(setSnapshot);
  }, []);
  return <StoreContext.Provider value={snapshot}>{children}</StoreContext.Provider>;
}
