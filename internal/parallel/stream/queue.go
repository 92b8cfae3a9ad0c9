package stream

import "context"

// A Queue carries text, in chunks, from the goroutine that appends it to the one that writes it.
type Queue struct {
	// Text is where the sender appends. It is only ever cut where the sender calls Pass.
	Text   []byte
	chunks chan []byte
}

// NewQueue returns an empty queue.
func NewQueue() *Queue {
	return &Queue{Text: newChunk(), chunks: make(chan []byte, queueLength)}
}

// Pass sends Text on if there is enough of it.
func (q *Queue) Pass(ctx context.Context) error {
	if len(q.Text) < chunkBytes {
		return nil
	}
	err := q.send(ctx)
	q.Text = newChunk()
	return err
}

// Close sends the rest of Text and ends Drain.
func (q *Queue) Close(ctx context.Context) error {
	defer close(q.chunks)
	return q.send(ctx)
}

func (q *Queue) send(ctx context.Context) error {
	select {
	case q.chunks <- q.Text:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Drain gives each chunk to write, in order, until the queue is closed or ctx ends.
func (q *Queue) Drain(ctx context.Context, write func([]byte) error) error {
	for {
		select {
		case chunk, open := <-q.chunks:
			if !open {
				return nil
			}
			if err := write(chunk); err != nil {
				return err
			}
			recycle(chunk)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
