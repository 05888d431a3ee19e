import { clear, createStore, delMany, get, getMany, keys, setMany } from 'idb-keyval';
import type { Engine } from '../engine';
import { packDataset, packHeader, type PageState } from './workspace';

interface Contents {
  header: Blob;
  /** The keys of the datasets' records, in order. */
  records: string[];
}

const CONTENTS = 'contents';
/** A page that is being reloaded takes a moment to let go of the lock. */
const LOCK_WAIT_MS = 1500;

/** Holds the lock for the life of this worker. Resolves to whether it was had. */
function lockStore(): Promise<boolean> {
  return new Promise((resolve) => {
    navigator.locks
      .request('tomolux-kept-work', { signal: AbortSignal.timeout(LOCK_WAIT_MS) }, () => {
        resolve(true);
        return new Promise(() => undefined);
      })
      .catch(() => resolve(false));
  });
}

/**
 * Keeps the workspace in IndexedDB, writing only the datasets that changed. A new copy replaces the
 * old in one transaction, so a crash or a full disk leaves the old one whole.
 */
export class Keeper {
  /** False if another tab is keeping its own work. */
  readonly available = lockStore();
  private readonly store = createStore('tomolux', 'workspace');
  /** The stored record of each dataset, and the state of the dataset that it holds. */
  private kept = new Map<string, { stamp: string; key: string; bytes: number }>();

  constructor(private readonly engine: Engine) {}

  /** The kept workspace, as a file. */
  async load(): Promise<Blob | undefined> {
    const contents = (await this.available) ? await get<Contents>(CONTENTS, this.store) : undefined;
    return contents && new Blob([contents.header, ...(await this.blobs(contents.records))]);
  }

  /** Records that the engine's datasets are those that `load` gave, so they need no writing. */
  async markLoaded(): Promise<void> {
    const { records } = (await get<Contents>(CONTENTS, this.store)) as Contents;
    const blobs = await this.blobs(records);
    this.engine.datasets.list().forEach(({ id }, index) => {
      this.kept.set(id, { stamp: this.stampOf(id), key: records[index], bytes: blobs[index].size });
    });
  }

  /** Returns the bytes that are now kept. */
  async keep(page: PageState): Promise<number> {
    const datasets = this.engine.datasets.list().filter(({ background }) => !background);
    const next: typeof this.kept = new Map();
    const writes: [string, Blob | Contents][] = [];
    for (const { id } of datasets) {
      const stamp = this.stampOf(id);
      let entry = this.kept.get(id);
      if (entry?.stamp !== stamp) {
        const record = await packDataset(this.engine, id);
        entry = { stamp, key: crypto.randomUUID(), bytes: record.size };
        writes.push([entry.key, record]);
      }
      next.set(id, entry);
    }
    const header = await packHeader(page, datasets.length);
    const records = [...next.values()].map(({ key }) => key);
    await setMany([...writes, [CONTENTS, { header, records }]], this.store);
    this.kept = next;

    const stored = await keys<string>(this.store);
    await delMany(
      stored.filter((key) => key !== CONTENTS && !records.includes(key)),
      this.store,
    );
    return [...next.values()].reduce((sum, { bytes }) => sum + bytes, header.size);
  }

  async erase(): Promise<void> {
    this.kept.clear();
    await clear(this.store);
  }

  /** A missing record is empty, so the workspace reads as cut short. */
  private async blobs(records: string[]): Promise<Blob[]> {
    return (await getMany<Blob>(records, this.store)).map((blob) => blob ?? new Blob([]));
  }

  private stampOf(id: string): string {
    const { name, origin } = this.engine.datasets.info(id);
    return JSON.stringify([this.engine.datasets.revision(id), name, origin]);
  }
}
