<?php

namespace VouchReporter;

/** One run of PHPUnit, and the file of its events. */
final class Run
{
    /** An installation writes a package's files within this many seconds. */
    private const INSTALL_SECONDS = 60;

    /** @var bool Whether PHPUnit has run all that it meant to. */
    public $hasFinished = false;
    /** @var string */
    public $path;
    private $pid;
    private $began;
    private $events = [];

    public static function begin(): ?self
    {
        $run = new self();
        $run->pid = getmypid();
        $run->began = ['event' => 'begin', 'runner' => 'PHPUnit', 'at' => microtime(true) * 1000];
        $run->path = dirname(__DIR__) . '/results/' . uniqid("phpunit-{$run->pid}-");
        if (!function_exists('putenv') || !$run->save()) {
            return null;
        }
        putenv('VOUCH_REPORTING=1');
        // Symfony's Process passes on only the variables that are here too.
        $_SERVER['VOUCH_REPORTING'] = '1';
        return $run;
    }

    public function test(string $name, string $status): void
    {
        $class = explode('::', $name)[0];
        $file = class_exists($class, false) ? (new \ReflectionClass($class))->getFileName() : false;
        $this->events[] = ['event' => 'test', 'name' => $name, 'status' => $status] + ($file ? ['file' => $file] : []);
    }

    public function failure(): void
    {
        $this->events[] = ['event' => 'failure'];
    }

    public function close(): void
    {
        if (getmypid() !== $this->pid) {
            return;
        }
        if (class_exists('PHPUnit\Runner\Version', false)) {
            $this->began['version'] = \PHPUnit\Runner\Version::id();
        }
        if ($this->hasFinished) {
            $this->events[] = ['event' => 'end', 'at' => microtime(true) * 1000];
        }
        $this->save();
        @file_put_contents(__DIR__ . '/edited.txt', self::editedFiles(), FILE_APPEND);
    }

    private function save(): bool
    {
        $lines = [];
        foreach (array_merge([$this->began], $this->events) as $event) {
            $lines[] = json_encode($event, JSON_INVALID_UTF8_SUBSTITUTE) . "\n";
        }
        return @file_put_contents("{$this->path}.jsonl", $lines) !== false;
    }

    /** The loaded files of Composer's packages that are newer than their installation, a line for each. */
    private static function editedFiles(): array
    {
        $installed = [];
        $edited = [];
        foreach (get_included_files() as $path) {
            if (!preg_match('~^(.*/vendor/[^/]+/[^/]+)/~', strtr($path, '\\', '/'), $match)) {
                continue;
            }
            $manifest = "$match[1]/composer.json";
            $installed[$manifest] = $installed[$manifest] ?? (is_file($manifest) ? filectime($manifest) : INF);
            if (is_file($path) && filemtime($path) > $installed[$manifest] + self::INSTALL_SECONDS) {
                $edited[] = "$path\n";
            }
        }
        return $edited;
    }
}
