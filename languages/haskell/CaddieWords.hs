-- | Reads a function's arguments and writes its result. docs/languages.md has the words.
--
-- A result goes through 'show', and numbers come in at any type, so that a source's types are
-- defaulted just as they are under @print@.
module CaddieWords (serve, value, action, integer, real, truth, text, list) where

import Control.Monad (forever)
import Data.Char (isDigit)
import System.IO

data Argument = Word String | Items [Argument]

integer :: (Num a, Show a) => Argument -> a
integer (Word word) = checked word (fromInteger (read word))

real :: (Fractional a, Show a) => Argument -> a
real (Word word) = checked word (realToFrac (read word :: Double))

-- | An error if the word is an integer that this type has wrapped or rounded.
checked :: Show a => String -> a -> a
checked word number
  | [(sent, "")] <- reads word, not (null held), sent `notElem` held = errorWithoutStackTrace complaint
  | otherwise = number
  where
    complaint = "the argument " ++ word ++ " does not fit the type of its parameter"
    held :: [Integer]
    held = case reads (show number) of
      [(whole, "")] -> [whole]
      _ -> concat [[truncate wide, truncate (realToFrac wide :: Float)] | (wide, "") <- reads (show number) :: [(Double, String)]]

truth :: Argument -> Bool
truth (Word word) = word == "1"

text :: Argument -> String
text = list (\(Word code) -> toEnum (read code))

list :: (Argument -> a) -> Argument -> [a]
list item (Items items) = map item items

value :: Show a => a -> IO String
value = pure . show

action :: IO a -> IO String
action run = run >> pure "()"

argument :: [String] -> (Argument, [String])
argument (tag : word : rest)
  | tag == "s" = let (codes, after) = splitAt (read word) rest in (Items (map Word codes), after)
  | tag == "l" || tag == "m" = items (read word :: Int) [] rest
  | otherwise = (Word word, rest)
  where
    items 0 done after = (Items (reverse done), after)
    items left done words' = let (item, after) = argument words' in items (left - 1) (item : done) after

tokens :: String -> [String]
tokens shown = case lex shown of
  [(token, rest)] | token /= "" -> token : tokens rest
  _ -> []

-- | The words for the value that 'show' wrote first, and the tokens after it.
result :: Int -> [String] -> (ShowS, [String])
result most shown = case shown of
  "[" : rest -> items "z" 0 id rest
  "(" : ")" : rest -> (showString " n 0", rest)
  "(" : rest | (only, ")" : after) <- result most rest -> (only, after)
  "(" : rest -> items "l" 0 id rest
  "Just" : rest -> result most rest
  "Nothing" : rest -> (showString " n 0", rest)
  "True" : rest -> (showString " b 1", rest)
  "False" : rest -> (showString " b 0", rest)
  "-" : digits : rest -> result most (('-' : digits) : rest)
  _ : "%" : _ -> (showString " x Ratio", [])
  token@(first : _) : rest
    | first == '"' -> (codes (read token), rest)
    | first == '\'' -> (codes [read token], rest)
    | all isDigit (dropWhile (== '-') token) -> (showString " i " . showString token, rest)
    | isDigit first || first == '-' -> (showString " f " . showString token, rest)
  _ -> (showString " x data", [])
  where
    codes :: String -> ShowS
    codes string = showString (" s " ++ unwords (map show (length string : map fromEnum string)))
    items tag count done rest
      | null rest || tag == "z" && count > most = (counted, [])
      | head rest `elem` ["]", ")"] = (counted, tail rest)
      | head rest == "," = items tag count done (tail rest)
      | otherwise = let (item, after) = result most rest in items tag (count + 1) (done . item) after
      where
        counted = showString (" " ++ tag ++ " " ++ show count) . done

serve :: ([Argument] -> IO String) -> IO ()
serve call = do
  requests <- openBinaryFile "/dev/fd/3" ReadMode
  replies <- openBinaryFile "/dev/fd/4" WriteMode
  let send reply = length reply `seq` hFlush stdout >> hPutStr replies (frame reply) >> hFlush replies
      frame reply = "text " ++ show (length reply) ++ "\n" ++ reply
  send ""
  forever $ do
    most : rest <- hGetLine requests >> words <$> hGetLine requests
    shown <- call (list id (fst (argument rest)))
    let truthy = maybe "-" id (lookup shown [("True", "1"), ("False", "0")])
    send (truthy ++ fst (result (read most) (tokens shown)) "")
