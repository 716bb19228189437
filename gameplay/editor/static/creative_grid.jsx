// The grid of the Creatives tab: a thumbnail of every creative, and the download of some or all.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, formatCount, Icon, IconButton, joinClasses } from "./controls.jsx";
import { openCreativesPackDialog, openCreativesVideoDialog } from "./exports.jsx";
import { formatCreative, runSelectionCommand } from "./overrides.jsx";
import { useStore } from "./store.jsx";

let thumbnailQueue = Promise.resolve();

const getThumbnailUrl = (key) => `creative?key=${key}`;
const getCreativeId = ({ options }) => JSON.stringify(options);

/**
 * The `{ url, hasFailed }` of the thumbnail `key`, loaded once `elementRef` is on screen.
 * One loads at a time, so that commands do not wait for a free connection.
 */
function useThumbnail(elementRef, key) {
  const [thumbnail, setThumbnail] = useState({});
  useLayoutEffect(() => {
    let isVisible = false;
    async function loadThumbnail() {
      if (!isVisible) return;
      const url = getThumbnailUrl(key);
      try {
        await Object.assign(new Image(), { src: url }).decode();
        setThumbnail({ key, url });
      } catch {
        setThumbnail({ key, hasFailed: true });
      }
      observer.disconnect();
    }
    const observer = new IntersectionObserver((entries) => {
      isVisible = entries.at(-1).isIntersecting;
      thumbnailQueue = thumbnailQueue.then(loadThumbnail);
    });
    observer.observe(elementRef.current);
    return () => {
      isVisible = false;
      observer.disconnect();
    };
  }, [key]);
  return { ...thumbnail, isLoading: thumbnail.key !== key };
}

function CreativeCard({ creative, original, index, isDisplayed, isChecked, onCheck }) {
  const cardRef = useRef();
  const { url, hasFailed, isLoading } = useThumbnail(cardRef, creative.key);
  const { matrix } = useStore().view;
  const label = formatCreative(matrix, creative);
  return (
    <li ref={cardRef} class={joinClasses({ "is-displayed": isDisplayed })} aria-busy={isLoading}>
      <button
        type="button"
        title="Play it on the phone"
        aria-label={`Play ${label}`}
        aria-pressed={isDisplayed}
        onClick={() => runSelectionCommand("select_creative", { creative_index: index })}
      >
        {url && <img src={url} alt="" />}
        {hasFailed && (
          <small>
            <Icon name="alert" />
            Cannot be built yet
          </small>
        )}
      </button>
      <label>
        <input
          type="checkbox"
          checked={isChecked}
          onChange={({ currentTarget }) => onCheck(currentTarget.checked)}
        />
        <span>{label}</span>
      </label>
      {original !== creative && (
        <p class="duplicate-note">Same as {formatCreative(matrix, original)}</p>
      )}
    </li>
  );
}

function Introduction() {
  return (
    <div id="creative-grid" class="is-empty">
      <div class="example" aria-hidden="true">
        {["Only 1%…", "Relax", "Can you?"].flatMap((text) =>
          [0, 1].map((index) => <i key={`${text}${index}`}>{text}</i>),
        )}
      </div>
      <h2>Turn this ad into many</h2>
      <p>
        Choose what should vary. That is an axis, and each of its options changes the ad in its own
        way. Every combination is a creative: 3 hooks × 2 looks make 6.
      </p>
    </div>
  );
}

export function CreativeGrid() {
  const { axes, creatives, creativeIndex } = useStore().view.matrix;
  const [checkedIds, setCheckedIds] = useState(new Set());
  if (axes.length === 0) return <Introduction />;

  function setChecked(creative, isChecked) {
    const ids = new Set([getCreativeId(creative)]);
    setCheckedIds(isChecked ? checkedIds.union(ids) : checkedIds.difference(ids));
  }

  const creativesByKey = Map.groupBy(creatives, ({ key }) => key);
  const allIndices = [...creatives.keys()];
  const checkedIndices = allIndices.filter((index) =>
    checkedIds.has(getCreativeId(creatives[index])),
  );
  const indices = checkedIndices.length ? checkedIndices : allIndices;
  const scope = checkedIndices.length ? indices.length : "all";
  return (
    <div id="creative-grid">
      <header>
        <h2>
          {formatCount(creatives.length, "creative")}
          <small>
            {checkedIndices.length
              ? `${indices.length} selected`
              : axes.map(({ name }) => name).join(" × ")}
          </small>
        </h2>
        {checkedIndices.length > 0 && (
          <IconButton
            icon="close"
            label="Clear the selection"
            onClick={() => setCheckedIds(new Set())}
          />
        )}
        <Button
          icon="video"
          disabled={!indices.length}
          onClick={() => openCreativesVideoDialog(indices)}
        >
          Record {scope}
        </Button>
        <Button
          icon="download"
          class="primary"
          disabled={!indices.length}
          onClick={() => openCreativesPackDialog(indices)}
        >
          Download {scope}
        </Button>
      </header>
      <ul>
        {creatives.map((creative, index) => (
          <CreativeCard
            key={getCreativeId(creative)}
            creative={creative}
            original={creativesByKey.get(creative.key)[0]}
            index={index}
            isDisplayed={index === creativeIndex}
            isChecked={checkedIds.has(getCreativeId(creative))}
            onCheck={(isChecked) => setChecked(creative, isChecked)}
          />
        ))}
      </ul>
    </div>
  );
}
