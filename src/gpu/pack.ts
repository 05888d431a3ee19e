import type { ArrayInfo, StructInfo, TypeInfo } from 'wgsl_reflect';

/** A value in the shape of a WGSL type. Vectors and matrices are flat lists; booleans are 0 and 1. */
export type ShaderValue =
  | number
  | boolean
  | ArrayLike<number>
  | readonly ShaderValue[]
  | { readonly [member: string]: ShaderValue };

interface NumberLayout {
  name: string;
  /** The columns of a matrix with three rows are padded to four. */
  padded: boolean;
  unsigned: boolean;
  signed: boolean;
}

const layouts = new WeakMap<TypeInfo, NumberLayout>();

function layoutOf(type: TypeInfo): NumberLayout {
  const name = type.getTypeName();
  const layout = {
    name,
    padded: /^mat\dx3/.test(name),
    unsigned: /^u32|u$|<u32>/.test(name),
    signed: /^i32|i$|<i32>/.test(name),
  };
  layouts.set(type, layout);
  return layout;
}

function packNumbers(view: DataView, offset: number, type: TypeInfo, value: ShaderValue): void {
  const { name, padded, unsigned, signed } = layouts.get(type) ?? layoutOf(type);
  const numbers = typeof value === 'object' ? (value as ArrayLike<number>) : [Number(value)];
  for (let index = 0; index < numbers.length; index++) {
    const at = offset + 4 * (padded ? index + Math.floor(index / 3) : index);
    if (at >= offset + type.size) throw new Error(`too many numbers for a ${name}`);
    if (unsigned) view.setUint32(at, numbers[index], true);
    else if (signed) view.setInt32(at, numbers[index], true);
    else view.setFloat32(at, numbers[index], true);
  }
}

/** Writes `value` with the layout that the shader gives `type`. An array may be filled in part. */
export function pack(view: DataView, offset: number, type: TypeInfo, value: ShaderValue): void {
  if (type.isStruct) {
    for (const member of (type as StructInfo).members) {
      const part = (value as Record<string, ShaderValue>)[member.name];
      if (part === undefined) throw new Error(`no value for ${type.name}.${member.name}`);
      pack(view, offset + member.offset, member.type, part);
    }
  } else if (type.isArray) {
    const { format, stride, count } = type as ArrayInfo;
    const elements = value as ArrayLike<ShaderValue>;
    if (elements.length > count) throw new Error(`too many elements for ${type.getTypeName()}`);
    for (let index = 0; index < elements.length; index++) {
      pack(view, offset + index * stride, format, elements[index]);
    }
  } else {
    packNumbers(view, offset, type, value);
  }
}
