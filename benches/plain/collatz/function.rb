def steps(number)
  count = 0
  while number != 1
    if number.even?
      number = number / 2
    else
      number = 3 * number + 1
    end
    count += 1
  end
  return count
end
