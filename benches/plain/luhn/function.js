function isValid(digits) {
  let total = 0;
  for (let i = 0; i < digits.length; i++) {
    let digit = Number(digits[digits.length - 1 - i]);
    if (i % 2 === 1) {
      digit = digit * 2;
      if (digit > 9) {
        digit = digit - 9;
      }
    }
    total += digit;
  }
  return total % 10 === 0;
}
