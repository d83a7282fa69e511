# frozen_string_literal: true

# Caddie's runner for Ruby: ruby FLAGS -r./caddie_runner.rb SOURCE.
#
# docs/languages.md describes the requests. Ruby loads this file after it has taken its
# flags and before it parses the source. Each case is a fork that returns from here, so
# -p, BEGIN, END and the special variables are the real ones.
module CaddieRunner
  BARE = '-'
  # Ruby has buffered this much of the source; past it, forks would share a file position.
  BUFFERED = 8000
  # The exit code with which a fork that holds a function asks for a new one.
  RELOAD = 77
  STARTS_WITH_LAMBDA = /\A(\s*(?:#.*\n\s*)*)(?=->|(?:lambda|proc)\s*\{)/n.freeze
  REQUESTS = IO.new(3, 'rb')
  REPLIES = IO.new(4, 'wb')
  PATH = $PROGRAM_NAME.dup

  class << self
    # Answers requests. It returns only in a fork that is to run the program.
    def serve
      reply('text')
      loop do
        verb, payload = receive
        case verb
        when 'stdin', 'argv' then return if fork_program(verb == 'argv' ? [payload] : [])
        when 'load' then serve_function(payload)
        when 'inspect' then guarded { ['text', list_functions] }
        else reply('cold')
        end
      end
    end

    private

    def receive
      header = REQUESTS.readpartial(1 << 16)
      header, payload = header.split("\n", 2)
      verb, length = header.split(' ')
      payload << REQUESTS.read(length.to_i - payload.bytesize)
      [verb, payload.force_encoding('UTF-8')]
    rescue EOFError
      exit!(0)
    end

    def reply(kind, payload = '')
      REPLIES.write("#{kind} #{payload.bytesize}\n".b << payload.b)
      REPLIES.flush
      nil
    end

    # True in the fork. The parent waits for it and replies.
    def fork_program(arguments)
      return reply('cold') if File.size(PATH) > BUFFERED

      child = Process.fork
      return reply('exit', (Process.wait2(child)[1].exitstatus || 1).to_s) if child

      ARGV.replace(arguments)
      at_exit { leave_quickly($!) }
      true
    end

    # The last exit handler skips the interpreter's slow shutdown.
    def leave_quickly(error)
      flush
      exit!(error.is_a?(SystemExit) ? error.status : error.nil?)
    end

    def flush
      [STDOUT, $stdout].each { |stream| stream.flush if stream.is_a?(IO) && !stream.closed? }
    end

    # All that can be done before the forks is: a fork pays for each page that it writes.
    def serve_function(name)
      source = read_source
      GC.start
      loop do
        status = Process.wait2(Process.fork { serve_calls(source, name) })[1].exitstatus
        exit!(status || 1) unless status == RELOAD
      end
    end

    def serve_calls(source, name)
      function = nil
      guarded { (function = load_function(source, name)) && ['text'] }
      loop do
        verb, payload = receive
        exit!(RELOAD) if verb == 'load'
        next guarded { apply(function, payload) } if verb == 'apply'

        verb == 'call' ? guarded { describe(function.call(payload)) } : reply('cold')
      end
    end

    def apply(function, lines)
      require 'json'
      result = function.call(*lines.lines.map { |line| JSON.parse(line) })
      ['text', JSON.generate(plain(result), allow_nan: true)]
    end

    # Ranges, sets and enumerators become lists.
    def plain(value)
      return value.transform_values { |item| plain(item) } if value.is_a?(Hash)

      value.is_a?(Enumerable) ? value.to_a.map { |item| plain(item) } : value
    end

    def describe(result)
      result.is_a?(String) || !result ? ['text', result || ''] : ['other', result.class.to_s]
    end

    def guarded
      answer = begin
        yield
      rescue Exception => e # An exit or a syntax error is also a throw.
        STDERR.write(e.full_message(highlight: false).gsub(/^.*caddie_runner.*\n?/, ''))
        ['threw']
      end
      flush
      reply(*answer)
    end

    def read_source
      source = File.binread(PATH).sub(/\A\xEF\xBB\xBF/n, '').sub(STARTS_WITH_LAMBDA, '\1$caddie_bare=')
      source.force_encoding('UTF-8')
    end

    # Runs the source, and gives one of the functions that load_functions would.
    def load_function(source, name)
      scope = TOPLEVEL_BINDING
      last = scope.eval(source, PATH)
      return $caddie_bare || last if name == BARE

      is_variable = scope.local_variables.include?(name.to_sym) || !Object.private_method_defined?(name, false)
      is_variable ? scope.eval(name) : scope.receiver.method(name)
    end

    # Runs the source, and gives its methods and lambdas by name.
    def load_functions
      scope = TOPLEVEL_BINDING
      before = defined_names
      last = scope.eval(read_source, PATH)
      methods, others = defined_names.zip(before).map { |now, old| now - old }
      found = methods.to_h { |name| [name.to_s, scope.receiver.method(name)] }
      (scope.local_variables + others - [:$caddie_bare]).each { |name| found[name.to_s] = scope.eval(name.to_s) }
      found[BARE] = $caddie_bare || last
      found.select { |_, value| value.is_a?(Proc) || value.is_a?(Method) }
    end

    def defined_names
      [Object.private_instance_methods(false), global_variables + Object.constants]
    end

    # A line for each function: its name, then the names that it uses.
    def list_functions
      all = load_functions.select { |_, value| value.source_location&.first == PATH }
      lines = all.to_a.uniq(&:last).map do |name, value|
        used = RubyVM::InstructionSequence.of(value).disasm.scan(/\$?[[:word:]]+[?!]?/).uniq
        [name, *used.map { |word| all.key(all[word]) || word }].join(' ')
      end
      lines.join("\n")
    end
  end
end

# Collecting now spares each fork from doing it.
GC.start
CaddieRunner.serve
