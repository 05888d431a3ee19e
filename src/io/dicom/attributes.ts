import type { ByteArrayParser, Element } from 'dicom-parser';
import { BINARY_TAGS, TAGS, type BinaryKeyword, type Keyword } from './tags';

/** The web's names for DICOM's character sets, by their ISO-IR number. */
const ENCODINGS: Record<string, string | undefined> = {
  '13': 'shift_jis',
  '87': 'iso-2022-jp',
  '101': 'iso-8859-2',
  '126': 'iso-8859-7',
  '127': 'iso-8859-6',
  '138': 'iso-8859-8',
  '144': 'iso-8859-5',
  '148': 'iso-8859-9',
  '149': 'euc-kr',
  '166': 'tis-620',
  '192': 'utf-8',
  '18030': 'gb18030',
};

const BINARY_READERS = {
  uint16: ['readUint16', 2],
  uint32: ['readUint32', 4],
  double: ['readDouble', 8],
} as const;

const LATIN_1 = new TextDecoder('latin1');

export type Elements = Record<string, Element | undefined>;

/** The attributes of a DICOM file, or of an item within it, by keyword. */
export class Attributes {
  private readonly decoder: TextDecoder;

  constructor(
    private readonly elements: Elements,
    private readonly bytes: Uint8Array,
    private readonly parser: ByteArrayParser,
    decoder?: TextDecoder,
  ) {
    this.decoder = decoder ?? LATIN_1;
    const encoding = ENCODINGS[/\d+$/.exec(this.text('SpecificCharacterSet') ?? '')?.[0] ?? ''];
    if (encoding) this.decoder = new TextDecoder(encoding);
  }

  /** Nothing if the attribute is absent or empty. */
  text(keyword: Keyword): string | undefined {
    const element = this.elements[TAGS[keyword]];
    if (!element) return undefined;
    const value = this.bytes.subarray(element.dataOffset, element.dataOffset + element.length);
    return (
      this.decoder
        .decode(value)
        .replace(/\p{Cc}/gu, ' ')
        .trim() || undefined
    );
  }

  /** None unless all values are numbers. Some systems write a decimal comma. */
  numbers(keyword: Keyword): number[] {
    const values = this.text(keyword)?.replaceAll(',', '.').split('\\').map(Number) ?? [];
    return values.every(Number.isFinite) ? values : [];
  }

  number(keyword: Keyword): number | undefined {
    return this.numbers(keyword)[0];
  }

  binary(keyword: BinaryKeyword): number[] {
    const [tag, type] = BINARY_TAGS[keyword];
    const [read, width] = BINARY_READERS[type];
    const { dataOffset = 0, length = 0 } = this.elements[tag] ?? {};
    const present = Math.min(length, this.bytes.length - dataOffset);
    return Array.from({ length: Math.floor(present / width) }, (_, index) =>
      this.parser[read](this.bytes, dataOffset + index * width),
    );
  }

  items(keyword: Keyword): Attributes[] {
    return (this.elements[TAGS[keyword]]?.items ?? []).map(
      ({ dataSet }) =>
        new Attributes(dataSet?.elements ?? {}, this.bytes, this.parser, this.decoder),
    );
  }

  item(keyword: Keyword): Attributes | undefined {
    return this.items(keyword)[0];
  }
}
