const CREDENTIAL_WORD = /(KEY|TOKEN)S?\d*$|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL/;
/** These name a credential only at the end: `DB_PASS`, but not `PASS_RATE`, nor the shell's own `PWD`. */
const CREDENTIAL_ENDING = /_(PASS|PWD|AUTH|AUTHORIZATION|PAT|JWT|DSN|COOKIE)$/;
const QUANTITY_WORD = /^(TOKENS|MAX|MIN|NUM|LIMIT|BUDGET|COUNT|SIZE|LENGTH|COST|PRICE|RATE|PER|TTL|TIMEOUT|EXPIRY|MS)$/;
const CREDENTIAL_VALUE = /:\/\/[^/\s]*:[^\s]*@|\bpassword=|PRIVATE KEY-----/i;
const NUMBER = /^-?\d[\d_.]*(e\d+|[a-z]{1,2})?$/i;
const SWITCH = /^(|0|1|true|false|yes|no|on|off)$/i;

/** Whether an environment variable looks like something that grants access. `MAX_TOKENS=100` does not. */
export function isCredential(name: string, value: string): boolean {
  if (CREDENTIAL_VALUE.test(value)) return true;
  if (SWITCH.test(value)) return false;
  const capitals = name.replace(/([a-z])([A-Z])/g, "$1_$2").toUpperCase();
  const words = capitals.split(/[^A-Z\d]+/);
  if (NUMBER.test(value) && words.some((word) => QUANTITY_WORD.test(word))) return false;
  return CREDENTIAL_ENDING.test(capitals) || words.some((word) => CREDENTIAL_WORD.test(word));
}
