"""What all picture engines share: pixels, boxes, colours and the network runner."""
