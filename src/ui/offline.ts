/** Stores the whole site for use with no network. That is a large download, so call it last. */
export async function keepSiteOffline(): Promise<void> {
  // A browser may refuse, as in a private window. The site then works online as before.
  if (import.meta.env.PROD) await navigator.serviceWorker?.register('sw.js').catch(console.warn);
}
