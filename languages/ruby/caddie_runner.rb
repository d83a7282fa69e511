# frozen_string_literal: true

# Caddie's runner for Ruby: ruby FLAGS -r./caddie_runner.rb SOURCE.
#
# docs/runners.md describes the requests. Ruby loads this file after it has taken its
# flags. A source whose every effect can be undone is compiled once and runs in this process.
# Any other gets a fork for each case, and a program's fork goes on as Ruby would have, so
# BEGIN, END and all the rest are the real ones.
module CaddieRunner
  # A source may give these names other values.
  %i[ARGF Array Enumerable Exception Float Hash IO Integer Kernel Method Numeric Object Proc Process Range
     STDERR STDIN STDOUT String Symbol SystemExit].each { |name| const_set(name, ::Object.const_get(name)) }

  # A source may redefine any method. This file goes on using those that Ruby started with.
  module Originals
    used = File.read(__FILE__, encoding: 'UTF-8').scan(/\.([a-z][a-z_]*[?!]?)/).flatten.uniq.map(&:to_sym)
    [Object, String, Symbol, Array, Hash, Integer, Float, IO, Proc].each do |owner|
      names = used.select { |name| owner.method_defined?(name) && (owner == Object || !Object.method_defined?(name)) }
      originals = names.to_h { |name| [name, owner.instance_method(name)] }
      refine(owner) { originals.each { |name, original| define_method(name, original) } }
    end
  end
  using Originals

  BARE = '-'
  # The exit code with which a fork that holds a function asks for a new one.
  RELOAD = 77
  # The same, for the fork that holds a source.
  NEW_SOURCE = 78
  STARTS_WITH_LAMBDA = /\A(\s*(?:#.*\n\s*)*)(?=->|(?:lambda|proc)\s*\{)/n.freeze
  REQUESTS = IO.new(3, 'rb')
  REPLIES = IO.new(4, 'wb')
  PATH = $PROGRAM_NAME.dup
  # Ruby has opened the source, and will compile it from here. Its #! line has been acted on.
  SCRIPT = ObjectSpace.each_object(File).find { |file| !file.closed? && file.path == PATH }
  # Compiling a source adds to this list, so it is taken first.
  GLOBALS = global_variables

  # Decides from its bytecode whether all that a source can change is what a Replay puts back.
  module Bytecode
    # Every method of these works on a value, not on the interpreter.
    VALUES = [String, Symbol, Array, Hash, Range, Regexp, MatchData, Proc, Numeric, Integer, Float,
              Comparable, Enumerable, Enumerator].freeze
    HARMLESS = %i[
      p print printf putc puts display warn write flush gets getc getbyte read readchar readbyte
      readline readlines eof eof? lineno format sprintf loop lambda proc catch throw raise fail
      exit abort rand then tap itself new class is_a? nil? ! != !~ to_enum block_given?
      Array Complex Float Hash Integer Math Range Rational Regexp String
      ARGF ARGV STDERR STDIN STDOUT $_ $~ $/ $\\ $, $; $. $< $> $* $stdin $stdout $stderr $caddie_bare
    ].freeze
    # Instructions are strings here, as some share a name with a method.
    LASTING = %w[defineclass definesmethod once setclassvariable] +
              %i[freeze binding core#set_method_alias core#set_variable_alias core#undef_method]
    # What bytecode does not show. A global can be made nil again, but not undefined.
    UNSEEN = /defined\?|coding|__END__|__dir__|\$-/n.freeze

    class << self
      # The bytecode of this text, if it compiles and can be undone.
      def compile(text, first_line = 1)
        return if text.b.match?(UNSEEN) || Encoding.default_external != Encoding::UTF_8

        code = parse(text, first_line)
        code if code && undoable?(words(code))
      end

      def parse(text, first_line = 1)
        RubyVM::InstructionSequence.compile(text, PATH, PATH, first_line)
      rescue SyntaxError
        nil
      end

      # The instructions in order, with the methods, constants, variables and labels that they name.
      def words(code)
        words_in(code.to_a)
      end

      # The names that an instruction such as 'setglobal' is given.
      def operands(words, instruction)
        words.each_cons(2).select { |word, _| word == instruction }.map(&:last).uniq
      end

      private

      def undoable?(words)
        # A constant must be new, and set at the top level, which putspecialobject stands for.
        sets_inner = words.each_cons(2).any? { |before, word| word == 'setconstant' && before != 'putspecialobject' }
        !sets_inner && (operands(words, 'setconstant') & Object.constants).empty? && words.none?(&risky)
      end

      # A hash that gives true for each word that may do what cannot be undone.
      def risky
        @risky ||= risky_words.to_h { |word| [word, true] }
      end

      def risky_words
        methods = [Object, Class, IO, ARGF.class, singleton_of_main].flat_map do |owner|
          owner.instance_methods + owner.private_instance_methods
        end
        of_values = VALUES.flat_map { |owner| owner.instance_methods(false) }
        methods + Object.constants + GLOBALS - of_values - HARMLESS + LASTING
      end

      def singleton_of_main
        TOPLEVEL_BINDING.receiver.singleton_class
      end

      def words_in(item)
        return words_in(item.values) if item.is_a?(Hash)
        return [item].grep(Symbol) unless item.is_a?(Array)
        return item.flat_map { |part| words_in(part) } unless item[0] == 'YARVInstructionSequence/SimpleDataFormat'

        *, handlers, body = item
        words_in(handlers.map { |handler| handler[1] }) +
          body.grep(Array).flat_map { |name, *operands| [name.to_s, *words_in(operands)] }
      end
    end
  end

  # Bytecode that runs again and again in this process, each time as if it were new.
  class Replay
    # How -n reads a line, with and without -l, in the versions of Ruby from 2.7 to 4.0.
    READS = ['gets', 'gets($/)', 'gets;$_.chomp!', 'gets(chomp:true)', 'gets($/,chomp:true)'].freeze

    # Ruby's own bytecode for a program can run only once. So the source is wrapped in what
    # the flags may have added, and a text that compiles to the same instructions stands in.
    def self.of_program(source, main)
      own = Bytecode.words(main)
      codes = wrappings(source).lazy.map { |text, first_line| Bytecode.compile(text, first_line) }
      code = codes.find { |candidate| candidate && Bytecode.words(candidate) == own }
      code && new(code)
    end

    # Each text, and the number of its first line.
    def self.wrappings(source)
      split = '$F=$_.split($;);' if $-a
      print = ';print $_' if $-p
      [[source, 1], *READS.map { |read| ["while #{read};#{split}\n#{source}\n#{print};end", 0] }]
    end

    # Its run gives the source's last value if the function has no name, and else its scope.
    def self.of_function(source, name)
      code = Bytecode.compile(source)
      code && new(name == BARE ? code : RubyVM::InstructionSequence.compile("#{source}\n;binding", PATH))
    end

    def initialize(code)
      @code = code
      words = Bytecode.words(code)
      @names = words.grep(Symbol).uniq
      @constants = Bytecode.operands(words, 'setconstant')
      @main = TOPLEVEL_BINDING.receiver
      @restore_globals = snapshot(Bytecode.operands(words, 'setglobal'))
      # Changing one of these in place must fail, as that could not be undone.
      [$/, $\, $;].each(&:freeze)
    end

    def undo
      forget_definitions
      @restore_globals.call
    end

    def run(arguments = [])
      undo
      restart_input(arguments)
      @code.eval
    end

    # Runs it as a program, and gives the exit code.
    def exit_code(arguments)
      run(arguments)
      0
    rescue SystemExit => e
      e.status & 255
    rescue Exception
      1
    ensure
      # What is left in the buffer would come before the next input.
      STDIN.read
    end

    private

    # A lambda that gives these globals the values that they have now.
    def snapshot(globals)
      lines = globals.each_with_index.map { |name, index| "#{name} = values[#{index}]" }
      RubyVM::InstructionSequence.compile("values = [#{globals.join(' , ')} ]; -> { #{lines.join('; ')} }").eval
    end

    def forget_definitions
      methods = Object.private_instance_methods(false) + Object.instance_methods(false)
      (methods & @names).each { |name| Object.remove_method(name) }
      @constants.each { |name| Object.__send__(:remove_const, name) if Object.const_defined?(name) }
      @main.instance_variables.each { |name| @main.remove_instance_variable(name) }
    end

    # Only a new start makes ARGF read again once it has been iterated, and that replaces $*.
    def restart_input(arguments)
      STDIN.lineno = 0
      ARGF.send(:initialize, *arguments)
      return unless @names.include?(:ARGV)

      Object.send(:remove_const, :ARGV)
      Object.const_set(:ARGV, ARGF.argv)
    end
  end

  # Values to and from JSON. Ruby's library would give the source a `to_json` that it did not ask for.
  class Json
    TOKEN = /[\[\]{}]|"(?:[^"\\]|\\.)*+"|[-+.\w]+/.freeze
    LITERALS = { 'true' => true, 'false' => false, 'null' => nil }.freeze
    ESCAPED = { 'b' => "\b", 'f' => "\f", 'n' => "\n", 'r' => "\r", 't' => "\t" }.freeze
    DEEPEST = 512

    class << self
      # The values in a text of valid JSON.
      def read(text)
        open = [[]]
        text.scan(TOKEN).each do |token|
          next open.push([]) if ['[', '{'].include?(token)

          value = [']', '}'].include?(token) ? open.pop : scalar(token)
          open.last.push(token == '}' ? value.each_slice(2).to_h : value)
        end
        open.last
      end

      private

      def scalar(token)
        return unescape(token[1...-1]) if token.start_with?('"')

        LITERALS.fetch(token) { token.match?(/[.eE]/) ? token.to_f : token.to_i }
      end

      def unescape(text)
        text.gsub(/(?:\\u\h{4})+|\\./) do |escape|
          next ESCAPED.fetch(escape[1], escape[1]) unless escape[1] == 'u'

          [escape.delete('\\\\u')].pack('H*').encode('UTF-8', 'UTF-16BE', invalid: :replace)
        end
      end
    end

    # Whether all that was written is of a type that JSON has.
    def plain?
      !@has_converted
    end

    # Nothing if the value has no JSON form.
    def write(value)
      Kernel.catch(self) { text(value, 0) }
    end

    private

    def text(value, depth)
      Kernel.throw(self) if depth > DEEPEST
      case value
      when nil then 'null'
      when true, false, Integer then value.to_s
      when Float then value.finite? ? value.to_s : Kernel.throw(self)
      when String, Symbol then quote(value.to_s)
      else container(value, depth + 1)
      end
    end

    def container(value, depth)
      case value
      when Array then "[#{value.map { |item| text(item, depth) }.join(',')}]"
      when Hash then "{#{value.map { |key, item| "#{quote(key.to_s)}:#{text(item, depth)}" }.join(',')}}"
      else text(convert(value), depth)
      end
    end

    def convert(value)
      @has_converted = true
      return value.to_a if value.is_a?(Enumerable)

      Kernel.throw(self) unless value.is_a?(Numeric) && value.real?
      value == value.to_i ? value.to_i : value.to_f
    end

    def quote(string)
      text = string.b.force_encoding('UTF-8').scrub
      "\"#{text.gsub(/["\\\x00-\x1f]/) { |char| Kernel.format('\\u%04x', char.ord) }}\""
    end
  end

  # Calls the source's function, and gives the reply.
  module Calls
    VERBS = %w[call apply invoke].freeze

    class << self
      def call(function, input)
        result = function.call(input)
        result.is_a?(String) || !result ? ['text', result || ''] : ['other', result.class.to_s]
      end

      def apply(function, lines)
        result = function.call(*Json.read(lines))
        text = Json.new.write(result)
        text ? ['text', text] : ['other', result.class.to_s]
      end

      def invoke(function, payload)
        header, _, lines = payload.partition("\n")
        curried, take = Json.read(header)
        arguments = Json.read(lines)
        before = Json.new.write(arguments)
        fields = describe(curried == 1 ? call_curried(function, *arguments) : function.call(*arguments), take)
        after = Json.new.write(arguments)
        fields[:arguments] = after unless after == before
        ['text', "{#{fields.compact.map { |key, text| "\"#{key}\":#{text}" }.join(',')}}"]
      end

      private

      def call_curried(function, *arguments)
        result = function.call(*arguments.first(1))
        arguments.length > 1 ? call_curried(result, *arguments.drop(1)) : result
      end

      def describe(result, take)
        items = draw(result, take)
        json = Json.new
        value = json.write(items ? items.reject.with_index { |_, index| index == take } : result)
        { value: value, type: Json.new.write(result.class.to_s), truthy: result ? true : false,
          plain: json.plain? && !items, more: items && items.length > take }
      end

      # One item more than is wanted from a lazy result, if it has so many.
      def draw(result, take)
        return unless result.is_a?(Range) || result.is_a?(::Enumerator)

        items = []
        result.each_entry { |item| break if items.push(item).length > take }
        items
      end
    end
  end

  # Finds the functions of a source.
  module Functions
    NAME = /\A[$@]?[[:word:]]+[?!]?\z/.freeze

    class << self
      def name_lambda(source)
        source.b.sub(STARTS_WITH_LAMBDA, '\1$caddie_bare=').force_encoding('UTF-8')
      end

      # The function with this name, from a source that has been run.
      def find(name, last, scope = last)
        found = name == BARE ? $caddie_bare || last : named(name, scope)
        found if callable?(found)
      end

      def pick(name, *loaded)
        find(name, *loaded) || Kernel.raise("the source defines no function #{name}")
      end

      # Runs the source, and gives a line for each function: its name, then the names that it uses.
      def list(source)
        all = load(source)
        own = all.select { |name, value| name == BARE || own?(value) }
        # `m=method :p` is only the answer where nothing else could be.
        (own.empty? ? all : own).values.uniq.map { |function| line(function, all) }.join("\n")
      end

      private

      def line(function, all)
        words = RubyVM::InstructionSequence.of(function)&.disasm.to_s.scan(/[$@]?[[:word:]]+[?!]?/)
        [function, *all.values_at(*words)].compact.uniq.map { |used| all.key(used) }.join(' ')
      end

      def callable?(value)
        value.is_a?(Proc) || value.is_a?(Method)
      end

      def own?(function)
        function.source_location&.first&.start_with?(PATH, '(eval')
      end

      def named(name, scope)
        return unless name.match?(NAME)

        return scope.eval(name) if scope.local_variables.include?(name.to_sym)
        return scope.receiver.method(name) if own_methods.include?(name.to_sym)

        scope.eval(name) if name.start_with?('$', '@') || Object.constants.include?(name.to_sym)
      end

      def own_methods
        Object.private_instance_methods(false) + Object.instance_methods(false)
      end

      def load(source)
        scope = TOPLEVEL_BINDING
        before = defined_names
        last = scope.eval(name_lambda(source), PATH)
        names = (scope.local_variables + defined_names - before - [:$caddie_bare]).map(&:to_s)
        found = names.to_h { |name| [name, named(name, scope)] }
        found.merge(BARE => $caddie_bare || last).select { |_, value| callable?(value) }
      end

      def defined_names
        own_methods + Kernel.global_variables + Object.constants + TOPLEVEL_BINDING.receiver.instance_variables
      end
    end
  end

  # Serves the requests inside a `try`, with files in place of standard input and output. It takes
  # only sources that can be replayed.
  class Batch
    # The seconds between two looks at a request's CPU time.
    TICK = 0.002

    def initialize
      @input = File.new('stdin', 'w+')
      STDIN.reopen('stdin')
      STDOUT.reopen('stdout', 'w+')
      STDERR.reopen('/dev/null', 'w')
      start_ticker
    end

    def serve(requests)
      replies = ''.b
      until requests.empty?
        header, _, rest = requests.b.partition("\n")
        verb, length, microseconds = header.split(' ')
        kind, payload = within(microseconds.to_i) { answer(verb, rest[0, length.to_i].force_encoding('UTF-8')) }
        replies << record(kind, payload.to_s.b)
        requests = %w[text exit].include?(kind) ? rest[length.to_i..] : ''
      end
      replies
    end

    private

    # A thread would wait 100 ms for its turn, so a process sends a signal soon after it is asked to.
    def start_ticker
      asked, @ticker = IO.pipe
      Signal.trap('ALRM') { on_tick }
      Process.fork do
        Kernel.sleep(TICK) && Process.kill('ALRM', Process.ppid) while asked.read(1)
      end
    end

    def ask_for_tick
      return if @is_tick_due

      @is_tick_due = true
      @ticker.syswrite('.')
    end

    def on_tick
      @is_tick_due = false
      return unless @deadline

      ask_for_tick
      Kernel.raise(Interrupt) if (@is_slow = cpu_time > @deadline)
    end

    def cpu_time
      Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :microsecond)
    end

    def within(microseconds)
      @began = cpu_time
      @deadline = @began + microseconds
      @is_slow = false
      ask_for_tick
      yield
    rescue Exception
      ['threw']
    ensure
      @deadline = nil
    end

    def record(kind, payload)
      length = STDOUT.flush.pos
      printed = length.zero? ? '' : STDOUT.pread(length, STDOUT.rewind)
      "#{@is_slow ? 'slow' : kind} #{payload.bytesize} #{length} #{cpu_time - @began}\n".b << payload << printed
    end

    def answer(verb, payload)
      case verb
      when 'source' then take_source(payload)
      when 'stdin', 'argv' then run_program(verb, payload)
      when 'load' then load_function(payload[/\S*/])
      else Calls::VERBS.include?(verb) ? Calls.__send__(verb, @function, payload) : ['cold']
      end
    end

    def take_source(source)
      @replay&.undo
      @replay = nil
      @source = source
      ['text']
    end

    def run_program(verb, payload)
      @replay ||= Bytecode.compile(@source)&.then { |code| Replay.new(code) }
      return refusal unless @replay

      @input.truncate(verb == 'stdin' ? @input.pwrite(payload, 0) : 0)
      STDIN.rewind
      ['exit', @replay.exit_code(verb == 'argv' ? [payload] : [])]
    end

    def load_function(name)
      @replay ||= Replay.of_function(Functions.name_lambda(@source), name)
      return refusal unless @replay

      @function = Functions.find(name, @replay.run)
      [@function ? 'text' : 'other']
    end

    def refusal
      [Bytecode.parse(@source) ? 'cold' : 'threw']
    end
  end

  # A source may define a method such as `loop`, so Kernel's are called by their full names.
  class << self
    # Answers requests. It returns to let Ruby compile a program, and then only in a fork
    # that is to run it.
    def serve
      fork_for_each_source
      request = next_program
      TracePoint.new(:script_compiled) do |trace|
        next unless trace.instruction_sequence.path == PATH

        main = trace.instruction_sequence
        trace.disable
        serve_programs(request, main)
      end.enable
    end

    private

    # Returns in each fork, which serves one source. This process stays as Ruby started it.
    def fork_for_each_source
      @can_restart = SCRIPT && !read_source.start_with?('#!')
      is_first = true
      while (child = Process.fork)
        status = Process.wait2(child)[1].exitstatus
        Kernel.exit!(status || 1) unless status == NEW_SOURCE
        is_first = false
      end
      is_first ? reply('text', 'try') : take_new_source
    end

    def take_new_source
      source = read_source
      return reply('cold') if source.start_with?('#!')

      SCRIPT.read # Empties the buffer, which holds the start of the first source.
      SCRIPT.rewind
      # A syntax error in the script would end this fork, and the runner with it.
      guarded { Replay.wrappings(source).first(2).any? { |text, _| Bytecode.parse(text) } ? ['text'] : ['threw'] }
    end

    def receive
      header = REQUESTS.readpartial(1 << 16)
      header, payload = header.split("\n", 2)
      verb, length = header.split(' ')
      Kernel.exit!(NEW_SOURCE) if verb == 'source' && @can_restart
      payload << REQUESTS.read(length.to_i - payload.bytesize)
      [verb, payload.force_encoding('UTF-8')]
    rescue EOFError
      Kernel.exit!(0)
    end

    def reply(kind, payload = '')
      REPLIES.write("#{kind} #{payload.bytesize}\n".b << payload.b)
      REPLIES.flush
      nil
    end

    # Answers requests up to one that runs the program, and gives its arguments.
    def next_program
      Kernel.loop do
        verb, payload = receive
        case verb
        when 'stdin', 'argv' then return verb == 'argv' ? [payload] : []
        when 'load' then serve_function(payload[/\S*/])
        when 'inspect' then inspect_in_fork
        when 'try' then reply('text', (@batch ||= Batch.new).serve(payload))
        else reply('cold')
        end
      end
    end

    def inspect_in_fork
      child = Process.fork do
        guarded { ['text', Functions.list(read_source)] }
        Kernel.exit!(RELOAD)
      end
      Kernel.exit!(1) unless Process.wait2(child)[1].exitstatus == RELOAD
    end

    def serve_programs(arguments, main)
      replay = Replay.of_program(read_source, main)
      @data_start = DATA.pos if defined?(DATA)
      # Collecting now spares each fork from doing it.
      GC.start
      until !replay && fork_program(arguments)
        guarded { ['exit', replay.exit_code(arguments).to_s] } if replay
        arguments = next_program
      end
    end

    # True in the fork. The parent waits for it and replies.
    def fork_program(arguments)
      child = Process.fork
      return reply('exit', (Process.wait2(child)[1].exitstatus || 1).to_s) if child

      # Forks share a file's position.
      DATA.pos = @data_start if @data_start
      ARGV.replace(arguments)
      at_exit { leave_quickly($!) }
      true
    end

    # The last exit handler skips the interpreter's slow shutdown.
    def leave_quickly(error)
      flush
      Kernel.exit!(error.is_a?(SystemExit) ? error.status : error.nil?)
    end

    def flush
      [STDOUT, $stdout].each { |stream| stream.flush if stream.is_a?(IO) && !stream.closed? }
    end

    # The first load is always a fork's, so a cold run owes nothing to a replay.
    def serve_function(name)
      source = Functions.name_lambda(read_source)
      load_in_fork(source, name)
      replay = Replay.of_function(source, name)
      GC.start
      Kernel.loop do
        next load_in_fork(source, name) unless replay

        serve_calls { Functions.pick(name, replay.run) }
      end
    end

    def load_in_fork(source, name)
      child = Process.fork do
        serve_calls { Functions.pick(name, TOPLEVEL_BINDING.eval(source, PATH), TOPLEVEL_BINDING) }
        Kernel.exit!(RELOAD)
      end
      status = Process.wait2(child)[1].exitstatus
      Kernel.exit!(status || 1) unless status == RELOAD
    end

    # Serves the function that the block loads, until the next load.
    def serve_calls
      function = nil
      guarded { (function = yield) && ['text'] }
      Kernel.loop do
        verb, payload = receive
        break if verb == 'load'

        Calls::VERBS.include?(verb) ? guarded { Calls.__send__(verb, function, payload) } : reply('cold')
      end
    end

    def guarded
      answer = begin
        yield
      rescue Exception => e # An exit or a syntax error is also a throw.
        STDERR.write(e.full_message(highlight: false))
        ['threw']
      end
      flush
      reply(*answer)
    end

    def read_source
      File.binread(PATH).sub(/\A\xEF\xBB\xBF/n, '').force_encoding('UTF-8')
    end
  end
end

Object.send(:remove_const, :CaddieRunner).serve
