function chunks(items, size) {
  const result = [];
  let current = [];
  for (const item of items) {
    current.push(item);
    if (current.length === size) {
      result.push(current);
      current = [];
    }
  }
  if (current.length > 0) {
    result.push(current);
  }
  return result;
}
