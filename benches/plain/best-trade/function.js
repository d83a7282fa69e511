const bestProfit = (prices) => {
  let lowest = Infinity;
  let best = 0;
  prices.forEach((price) => {
    if (price < lowest) {
      lowest = price;
    } else if (price - lowest > best) {
      best = price - lowest;
    }
  });
  return best;
};
