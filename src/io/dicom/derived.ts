// What every DICOM object that Tomolux writes has in common.

import dcmjs from 'dcmjs';
import { version } from '../../../package.json';
import type { ImageHeader } from '../../core/volume';
import { SYNTAX } from './instance';
import { INHERITED_TAGS } from './tags';

/** Attributes by keyword. A sequence is a list of these, and pixel data an `ArrayBuffer`. */
export type DicomObject = Record<string, unknown>;

const IMPLEMENTATION_UID = '2.25.230871429413855061738214620935870114973';

/** Attributes that must be there, if only empty. */
const REQUIRED = [
  'PatientName',
  'PatientID',
  'PatientBirthDate',
  'PatientSex',
  'PatientPosition',
  'StudyDate',
  'StudyTime',
  'StudyID',
  'AccessionNumber',
  'ReferringPhysicianName',
  'PositionReferenceIndicator',
];

/** A UID under the root that anyone may use for random ones. */
export const newUid = (): string =>
  `2.25.${crypto.getRandomValues(new BigUint64Array(2)).reduce((high, low) => (high << 64n) | low)}`;

/** A number within the 16 characters of a decimal string. */
export const decimal = (value: number): string =>
  String(Math.abs(value) < 1e-12 ? 0 : Number(value.toPrecision(Math.abs(value) < 0.01 ? 8 : 10)));

/** A new series in the study and the frame of reference of `image`, or in new ones if it has none. */
export function derivedSeries({ dicom = {} }: ImageHeader, description: string): DicomObject {
  const [date, time] = new Date()
    .toISOString()
    .replace(/[-:]|\..*/g, '')
    .split('T');
  return {
    ...Object.fromEntries(REQUIRED.map((keyword) => [keyword, ''])),
    StudyInstanceUID: newUid(),
    FrameOfReferenceUID: newUid(),
    ...Object.fromEntries(Object.entries(dicom).filter(([keyword]) => keyword in INHERITED_TAGS)),
    SpecificCharacterSet: 'ISO_IR 192',
    SeriesInstanceUID: newUid(),
    SeriesNumber: 1000,
    SeriesDescription: description.replace(/[\\\p{Cc}]/gu, ' ').slice(0, 64),
    SeriesDate: date,
    SeriesTime: time,
    ContentDate: date,
    ContentTime: time,
    Manufacturer: 'Tomolux',
    SoftwareVersions: version,
  };
}

/** The file of an object that has a `SOPClassUID`. It gets a new instance UID. */
export function dicomFile(attributes: DicomObject): Blob {
  const { DicomDict, DicomMetaDictionary } = dcmjs.data;
  const SOPInstanceUID = newUid();
  const file = new DicomDict(
    DicomMetaDictionary.denaturalizeDataset({
      FileMetaInformationVersion: Uint8Array.of(0, 1).buffer,
      MediaStorageSOPClassUID: attributes.SOPClassUID,
      MediaStorageSOPInstanceUID: SOPInstanceUID,
      TransferSyntaxUID: SYNTAX.explicit,
      ImplementationClassUID: IMPLEMENTATION_UID,
    }),
  );
  const pixelVr = attributes.BitsAllocated === 16 ? 'OW' : 'OB';
  const whole = { ...attributes, SOPInstanceUID, _vrMap: { PixelData: pixelVr } };
  file.dict = DicomMetaDictionary.denaturalizeDataset(whole);
  return new Blob([file.write()]);
}
