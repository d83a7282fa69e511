def leaders(numbers)
  result = []
  numbers.each_with_index do |number, index|
    rest = numbers[(index + 1)..-1]
    if rest.all? { |other| other < number }
      result.push(number)
    end
  end
  result
end
