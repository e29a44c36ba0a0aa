// Which names announce a secret. The same rule serves an object's keys, header pairs, and `name=value` in text.
import { isPlain } from "../../values/entries.ts";

const SECRET_NAME =
  /(key|token)s?\d*$|secret(?!ar)|passw(or)?d|passphrase|credential|authorization|cookie|(^|[_.-])(api|private|access)[_-]?key|(token|key)[_-](prod(uction)?|dev|staging|test|live|local)$|token[_-]?(value|string)$/i;
/** Short forms count only as a name's last word: `DB_PASS` and `basicAuth`, but not `bypass`. */
const SHORT_FORM = /(^|[_.-])(auth|AUTH|jwt|JWT|Pwd)$|[_.-](pass|PASS|pwd|PWD)$|[a-z](Auth|Jwt|Pwd)$/;

/** Keys that look something up, and open nothing. */
const LOOKUP_KEY =
  /(^|[^a-z])(cache|sort|partition|primary|foreign|idempotency|dedupe?|lookup|routing|public|object|row|group|state|issue|project)[_-]?keys?$/i;
const ENDS_IN_KEY_BY_CHANCE = /(mon|don|tur|hoc|joc|whis|hot)keys?$/i;

/** Lower-case words, perhaps capitalised or joined, as in `draft`, `in-review` or `cacheRead`. */
export function isWordLike(text: string): boolean {
  return text.length <= 24 && /^\p{Lu}?\p{Ll}+([_ -]\p{Ll}+|\p{Lu}\p{Ll}{2,})*$/u.test(text);
}

export function isSecretName(name: string): boolean {
  if (!SECRET_NAME.test(name) && !SHORT_FORM.test(name)) return false;
  return !LOOKUP_KEY.test(name) && !ENDS_IN_KEY_BY_CHANCE.test(name);
}

/** `"4096"`, or the preview `{input: 3, output: 4}`. */
const COUNT_AS_TEXT = /^(\d{1,9}|\{([a-zA-Z_]+: \d+(, )?)+\})$/;

/** Such as `120` or `{ input: 3, cache: { read: 4 } }`. */
function isCount(value: unknown, depth = 0): boolean {
  if (typeof value === "string") return COUNT_AS_TEXT.test(value);
  if (!isPlain(value)) return typeof value === "number" || value === null || value === undefined;
  return depth < 2 && Object.entries(value).every(([key, each]) => isWordLike(key) && isCount(each, depth + 1));
}

/** Whether a value under this name is a secret. A flag, an empty value and a model's count of tokens are none. */
export function isSecret(name: string, value: unknown): boolean {
  // `pass` is also a round of work, and `pwd` a folder.
  if (/^(pass|pwd)$/.test(name) && typeof value === "string")
    return !/^(\/|\d{0,3}$)/.test(value) && !isWordLike(value);
  if (!isSecretName(name)) return false;
  if (value === null || value === undefined || value === "" || typeof value === "boolean") return false;
  if (Array.isArray(value) && value.length === 0) return false;
  return !(/tokens$/i.test(name) && isCount(value));
}
