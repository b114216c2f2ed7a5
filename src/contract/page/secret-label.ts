const CODE =
  /\b(one.time (pass\w*|code|pin)|t?otp|2fa|mfa|cv[cv]2?|passcode|your pin|(?<!(library|loyalty|membership) )card number|(verification|security|authenticat\w+|recovery|backup|sms|login|\w+.digit) code)\b/i;
/** A pin is also on a map or a chip, and a "PIN code" is India's postal code. */
const PIN = /\bPIN\b(?! ?[Cc]ode)/;
/** Only the whole label, since "Your email, to reset your password" asks for something else. */
const PASSWORD = /^\W*((enter|your|the|new|current|old|confirm|repeat|master|admin) )*pass(word|phrase)\W*$/i;

/** Whether a field's label asks for a password, a card or a code. */
export const isSecretLabel = (label: string): boolean => CODE.test(label) || PIN.test(label) || PASSWORD.test(label);
