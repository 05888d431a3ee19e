import { create } from 'zustand';
import { showImage, showScan } from '../viewer/view-state';
import { datasetInfo } from './engine';

/** The dataset that the data list highlights and Save writes. */
export const useSelection = create<{ dataset?: string }>(() => ({}));

export function select(dataset: string): void {
  useSelection.setState({ dataset });
  if (datasetInfo(dataset)?.image) showImage(dataset);
  else showScan(dataset);
}
