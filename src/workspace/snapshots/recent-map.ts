/** A map that forgets its oldest keys, so that a process that meets many goals stays small. */
export class RecentMap<Value> extends Map<string, Value> {
  readonly #capacity: number;

  constructor(capacity: number) {
    super();
    this.#capacity = capacity;
  }

  override set(key: string, value: Value): this {
    this.delete(key);
    super.set(key, value);
    if (this.size > this.#capacity) this.delete(this.keys().next().value ?? key);
    return this;
  }
}
