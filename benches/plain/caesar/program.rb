shift = gets.to_i
text = gets.chomp
output = ""
text.each_char do |character|
  if character >= "a" && character <= "z"
    output += ((character.ord - 97 + shift) % 26 + 97).chr
  else
    output += character
  end
end
puts output
