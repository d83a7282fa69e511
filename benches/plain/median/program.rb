numbers = gets.split(" ").map { |word| word.to_i }
sorted = numbers.sort
middle = sorted.length / 2
if sorted.length % 2 == 1
  median = sorted[middle].to_f
else
  median = (sorted[middle - 1] + sorted[middle]) / 2.0
end
puts median
