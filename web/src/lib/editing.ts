/** The props of a component that edits a value. It hands back only what changed. */
export interface Editing<T> {
  value: T;
  onChange: (change: Partial<T>) => void;
  /** Where the value stands in the request that it is for. Absent at the top. */
  path?: string;
}

export interface Bound<T> {
  value: T;
  onChange: (value: T) => void;
  name: string;
}

/** The path of one property, as a refusal names it: `indicators[2].loading`. */
export function pathTo({ path }: { path?: string }, key: PropertyKey): string {
  return path ? `${path}.${String(key)}` : String(key);
}

/** The props of a field for one property. */
export function bind<T, Key extends keyof T>(editing: Editing<T>, key: Key): Bound<T[Key]> {
  return {
    name: pathTo(editing, key),
    value: editing.value[key],
    onChange: (value) => {
      editing.onChange({ [key]: value } as unknown as Partial<T>);
    },
  };
}

/** The same for a text that may be absent. */
export function bindText<Key extends string>(
  editing: Editing<Partial<Record<NoInfer<Key>, string>>>,
  key: Key,
): Bound<string> {
  const bound = bind(editing, key);
  return { ...bound, value: bound.value ?? "" };
}

/** Editing of one property that is itself an object. */
export function within<T, Key extends keyof T>(
  editing: Editing<T>,
  key: Key,
  fallback: NonNullable<T[Key]>,
): Editing<NonNullable<T[Key]>> {
  const { value, onChange, name } = bind(editing, key);
  return {
    path: name,
    value: value ?? fallback,
    onChange: (change) => {
      onChange({ ...(value ?? fallback), ...change });
    },
  };
}

/** Editing of each entry of a list. */
export function entriesOf<T>({
  value: list,
  onChange,
  name,
}: Bound<T[]>): (Editing<T> & { path: string; remove: () => void })[] {
  return list.map((value, index) => ({
    path: `${name}[${index}]`,
    value,
    onChange: (change) => {
      onChange(list.with(index, { ...value, ...change }));
    },
    remove: () => {
      onChange(list.toSpliced(index, 1));
    },
  }));
}
