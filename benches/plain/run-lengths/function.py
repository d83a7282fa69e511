def encode(text):
    result = ""
    position = 0
    while position < len(text):
        end = position
        while end < len(text) and text[end] == text[position]:
            end += 1
        result += str(end - position) + text[position]
        position = end
    return result
